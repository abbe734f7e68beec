import type { Command } from 'commander';
import type { AddOptions } from '../feeds/add';
import { addReadFlags } from '../feeds/read-flags';

export function feed(program: Command): void {
  const group = program.command('feed').description('add a feed, try one, or see how each last fared');
  const add = group
    .command('add')
    .description("write a feed's YAML from what a file or URL holds")
    .argument('<source>', 'a file, glob, folder or URL')
    .option('--as <feed>', "the feed's name (default: the file's)")
    .option(
      '--header <line>',
      "a request header, such as 'Authorization: Bearer ${TOKEN}'",
      (line, lines?: string[]) => [...(lines ?? []), line],
    );
  addReadFlags(add).action(async (source: string, options: AddOptions) => {
    await (await import('../feeds/add')).addFeed(source, options, add);
  });
  group
    .command('test')
    .description('fetch and read every feed, or one, and store nothing')
    .argument('[feed]')
    .action(async (name: string | undefined, _: object, command: Command) => {
      await (await import('../feeds/test')).testFeeds(name, command);
    });
  group
    .command('status')
    .description("show each feed's last outcome and next scheduled fetch")
    .action(async (_: object, command: Command) => {
      await (await import('../feeds/status')).showFeedStatus(command);
    });
  group
    .command('schemas')
    .description("write the YAML files' JSON Schemas and the connector's types to schemas/, for editors")
    .action(async (_: object, command: Command) => {
      await (await import('../feeds/schemas')).schemasCommand(command);
    });
}
