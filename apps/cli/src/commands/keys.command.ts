import type { Role } from '@leadline/domain';
import { Option, type Command } from 'commander';
import { names } from '../options';
import { print, say, formatTable } from '../output';
import { withClient } from '../with-session';

export function keys(program: Command): void {
  const group = program.command('keys').description('create, list and revoke API keys');
  group
    .command('create')
    .description('make a key, which is shown only once')
    .addOption(
      new Option('--role <role>', 'a reader sees signals and series; an operator does everything')
        .choices(['reader', 'operator'])
        .makeOptionMandatory(),
    )
    .option('--label <text>', 'who or what it is for')
    .option('--strategy <names>', 'limit it to these strategies; repeat it, or use commas', names)
    .action(({ role, label, strategy }: { role: Role; label?: string; strategy?: string[] }, command: Command) =>
      withClient(command, async (client) => {
        const created = await client.admin.createKey({ role, label, strategies: strategy });
        print(command, created, () => created.key);
        say(`Keep this ${role} key now: it is not shown again. Its id is ${created.id}.`);
      }),
    );
  group
    .command('list')
    .description('list the keys, without their secrets')
    .action((_: object, command: Command) =>
      withClient(command, async (client) => {
        const all = await client.admin.keys();
        print(
          command,
          { keys: all },
          () =>
            formatTable(all.map((key) => ({ ...key, strategies: key.strategies?.join(',') ?? 'all' }))) ||
            'There is no key yet.',
        );
      }),
    );
  group
    .command('revoke')
    .description('end a key at once')
    .argument('<id>')
    .action((id: string, _: object, command: Command) =>
      withClient(command, async (client) => print(command, await client.admin.revokeKey(id), () => `Revoked ${id}.`)),
    );
}
