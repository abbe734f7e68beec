import { schemaComment, writeSchemas } from '@leadline/workspace';
import type { Command } from 'commander';
import { workspaceFolder } from '../options';
import { print } from '../output';

export async function schemasCommand(command: Command): Promise<void> {
  const files = await writeSchemas(workspaceFolder(command));
  print(
    command,
    { files },
    () =>
      `Wrote ${files.join(', ')}. Start each YAML file with one of:\n${schemaComment('feed')}\n${schemaComment('strategy')}`,
  );
}
