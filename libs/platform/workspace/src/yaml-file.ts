import { readFile, stat } from 'node:fs/promises';
import { join } from 'node:path';
import { errorMessage, Refusal } from '@leadline/domain';
import { LRUCache } from 'lru-cache';
import { isMap, isNode, isScalar, LineCounter, parseDocument, type Document } from 'yaml';
import { z } from 'zod';
import { explainIssues, type Problem } from './schema-errors';

const MAX_BYTES = 1_000_000;

/** By name and text. The API lists every strategy for each reader, and parsing is most of that. */
const parsedFiles = new LRUCache<string, object>({ maxSize: 4 * MAX_BYTES, sizeCalculation: (_, key) => key.length });

const SYNTAX_HINTS: Partial<Record<string, string>> = {
  TAB_AS_INDENT: 'Indent with spaces',
  BAD_INDENT: 'Check the indentation, and that every bracket above is closed',
  BLOCK_AS_IMPLICIT_KEY: 'Check the indentation, and put a value that holds ": " in quotes',
  MULTILINE_IMPLICIT_KEY: 'Is a colon missing after the key, or the space after the colon?',
  MISSING_CHAR: 'Is a colon, a comma, a quote or a bracket missing?',
  DUPLICATE_KEY: 'Remove one of the two',
};

/** Reads a workspace's YAML file. A refusal has one `file:line: cause` for each problem. */
export async function readYaml<Value extends object>(
  workspace: string,
  file: string,
  schema: z.ZodType<Value>,
  check?: (value: Value) => Problem[],
): Promise<Value> {
  const path = join(workspace, file);
  if ((await stat(path)).size > MAX_BYTES)
    throw new Refusal(`${file}: the file is above the limit of ${MAX_BYTES} bytes`);
  const text = await readFile(path, 'utf8');
  const key = `${file}\n${text}`;
  const value = parsedFiles.get(key) ?? parseYaml(file, text, schema, check);
  parsedFiles.set(key, value);
  return structuredClone(value) as Value;
}

function parseYaml<Value>(
  file: string,
  text: string,
  schema: z.ZodType<Value>,
  check?: (value: Value) => Problem[],
): Value {
  const lineCounter = new LineCounter();
  const document = parseDocument(text, { lineCounter, prettyErrors: false });
  const at = (offset: number): string => `${file}:${lineCounter.linePos(offset).line}`;
  const syntaxError = document.errors.at(0);
  if (syntaxError)
    throw new Refusal(
      `${at(syntaxError.pos[0])}: ${syntaxError.message}. ${SYNTAX_HINTS[syntaxError.code] ?? ''}`.trim(),
    );

  const value = plainValue(document, file);
  const parsed = schema.safeParse(value, { reportInput: true });
  const problems = parsed.success ? (check?.(parsed.data) ?? []) : explainIssues(parsed.error.issues, schema, value);
  if (parsed.success && problems.length === 0) return parsed.data;
  const describe = ({ path: keys, message }: Problem): string =>
    [at(findOffset(document, keys)), z.core.toDotPath(keys), message].filter(Boolean).join(': ');
  throw new Refusal(problems.slice(0, 10).map(describe).join('\n'));
}

function plainValue(document: Document, file: string): unknown {
  try {
    return document.toJS() ?? {};
  } catch (error) {
    throw new Refusal(`${file}: ${errorMessage(error)}`);
  }
}

/** Where the deepest key of the path that exists is written. */
function findOffset(document: Document, path: PropertyKey[]): number {
  if (path.length === 0) return 0;
  const parent = document.getIn(path.slice(0, -1), true);
  const node = isMap(parent)
    ? parent.items.find(({ key }) => isScalar(key) && String(key.value) === path.at(-1))?.key
    : document.getIn(path, true);
  return (isNode(node) ? node.range?.[0] : undefined) ?? findOffset(document, path.slice(0, -1));
}
