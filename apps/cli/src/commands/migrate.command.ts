import { Refusal } from '@leadline/domain';
import type { Command } from 'commander';
import { directSettings } from '../direct-settings';
import { print } from '../output';

export function migrate(program: Command): void {
  program
    .command('migrate')
    .description("bring a cluster's database up to this version, all or nothing")
    .action(async (_: object, command: Command) => {
      const cluster = (await directSettings(command))?.cluster;
      if (!cluster)
        throw new Refusal(
          'This needs LEADLINE_DATABASE_URL and LEADLINE_REDIS_URL, and no server. A local store migrates as it opens',
        );
      const { migrate: apply, Store } = await import('@leadline/store');
      let applied: string[] = [];
      const store = await Store.cluster(cluster.databaseUrl, async (session) => (applied = await apply(session)));
      await store.close();
      print(command, { applied }, () => [...applied.map((name) => `Applied ${name}`), 'Up to date.'].join('\n'));
    });
}
