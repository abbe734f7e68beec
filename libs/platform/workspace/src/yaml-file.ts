import { readFile, stat } from 'node:fs/promises';
import { join } from 'node:path';
import { didYouMean, messageOf, Refusal } from '@leadline/domain';
import { LRUCache } from 'lru-cache';
import { isMap, isNode, isScalar, LineCounter, parseDocument, type Document } from 'yaml';
import { z } from 'zod';

export interface Problem {
  path: PropertyKey[];
  message: string;
}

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

  const parsed = schema.safeParse(plainValue(document, file), { reportInput: true });
  const problems = parsed.success ? (check?.(parsed.data) ?? []) : explainAll(parsed.error.issues, schema);
  if (parsed.success && problems.length === 0) return parsed.data;
  const describe = ({ path: keys, message }: Problem): string =>
    [at(offsetOf(document, keys)), z.core.toDotPath(keys), message].filter(Boolean).join(': ');
  throw new Refusal(problems.slice(0, 10).map(describe).join('\n'));
}

function plainValue(document: Document, file: string): unknown {
  try {
    return document.toJS() ?? {};
  } catch (error) {
    throw new Refusal(`${file}: ${messageOf(error)}`);
  }
}

/** Where the deepest key of the path that exists is written. */
function offsetOf(document: Document, path: PropertyKey[]): number {
  if (path.length === 0) return 0;
  const parent = document.getIn(path.slice(0, -1), true);
  const node = isMap(parent)
    ? parent.items.find(({ key }) => isScalar(key) && String(key.value) === path.at(-1))?.key
    : document.getIn(path, true);
  return (isNode(node) ? node.range?.[0] : undefined) ?? offsetOf(document, path.slice(0, -1));
}

function explainAll(issues: z.core.$ZodIssue[], schema: z.ZodType): Problem[] {
  const root = z.toJSONSchema(schema, { io: 'input', unrepresentable: 'any' });
  // A misspelt key also makes the right one missing, and the misspelling is the thing to read first.
  const ordered = issues.toSorted(
    (a, b) => Number(b.code === 'unrecognized_keys') - Number(a.code === 'unrecognized_keys'),
  );
  return ordered.flatMap((issue) => explain(issue, root));
}

function explain(issue: z.core.$ZodIssue, root: z.core.JSONSchema.BaseSchema): Problem[] {
  const { path, input } = issue;
  if (issue.code === 'unrecognized_keys') {
    const known = [...new Set(schemasAt(root, path).flatMap(({ properties }) => Object.keys(properties ?? {})))];
    return issue.keys.map((key) => ({
      path: [...path, key],
      message: `unknown key.${didYouMean(key, known) || ` The keys here are: ${known.join(', ')}`}`,
    }));
  }
  const choices = schemasAt(root, path)
    .flatMap((schema) => schema.enum ?? schema.const ?? [])
    .map(String);
  const given =
    issue.code === 'invalid_union' && issue.discriminator
      ? (input as Record<string, unknown>)[issue.discriminator]
      : input;
  const expected = choices.length > 0 ? `Choose from: ${choices.join(', ')}` : undefined;
  if (given === undefined) {
    // A schema may have its own words for a missing key, such as the line to add.
    const advice = issue.message.startsWith('Invalid ')
      ? ''
      : issue.message.replace(/^./, (first) => first.toUpperCase());
    return [{ path, message: `this key is required. ${expected ?? advice}`.trim() }];
  }
  if (expected && typeof given === 'string')
    return [{ path, message: `"${given}" is not allowed.${didYouMean(given, choices) || ` ${expected}`}` }];
  if (issue.code === 'invalid_key') return issue.issues.map(({ message }) => ({ path, message }));
  if (issue.code !== 'invalid_union') return [{ path, message: issue.message.replace(/^Invalid input: /, '') }];
  return [
    { path, message: issue.errors.map(([first]) => first.message.replace(/^Invalid input: /, '')).join('; or ') },
  ];
}

/** The JSON schemas that could describe the value at a path, with unions spelled out. */
function schemasAt(
  schema: z.core.JSONSchema._JSONSchema | z.core.JSONSchema._JSONSchema[] | undefined,
  path: PropertyKey[],
): z.core.JSONSchema.BaseSchema[] {
  if (typeof schema !== 'object' || Array.isArray(schema)) return [];
  const alternatives = schema.oneOf ?? schema.anyOf;
  if (alternatives) return alternatives.flatMap((alternative) => schemasAt(alternative, path));
  if (path.length === 0) return [schema];
  const [key, ...rest] = path;
  return schemasAt(
    typeof key === 'number' ? schema.items : (schema.properties?.[String(key)] ?? schema.additionalProperties),
    rest,
  );
}
