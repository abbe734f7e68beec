import { mkdir, readFile, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { feedSchema } from '@leadline/domain';
import { packagePath } from '@leadline/runtime';
import { strategySchema } from '@leadline/strategy';
import type { Command } from 'commander';
import { z } from 'zod';
import { workspaceOf } from '../options';
import { print } from '../output';

/** The first line of a YAML file, by which editors find its schema. */
export function schemaComment(kind: 'feed' | 'strategy'): string {
  return `# yaml-language-server: $schema=../schemas/${kind}.json`;
}

function jsonSchemaOf(schema: z.ZodType): string {
  return `${JSON.stringify(z.toJSONSchema(schema, { io: 'input', unrepresentable: 'any', target: 'draft-7' }), null, 2)}\n`;
}

/** Returns the paths written, relative to the workspace. */
export async function writeSchemas(workspace: string): Promise<string[]> {
  const files = Object.entries({
    'schemas/feed.json': jsonSchemaOf(feedSchema),
    'schemas/strategy.json': jsonSchemaOf(strategySchema),
    'schemas/connector.ts': await readFile(packagePath('libs/platform/feeds/src/connectors/connector.ts'), 'utf8'),
  });
  await mkdir(join(workspace, 'schemas'), { recursive: true });
  for (const [path, text] of files) await writeFile(join(workspace, path), text);
  return files.map(([path]) => path);
}

export async function schemasCommand(command: Command): Promise<void> {
  const files = await writeSchemas(workspaceOf(command));
  print(
    command,
    { files },
    () =>
      `Wrote ${files.join(', ')}. Start each YAML file with one of:\n${schemaComment('feed')}\n${schemaComment('strategy')}`,
  );
}
