import type { Amendment } from '@leadline/domain';
import type { Command } from 'commander';
import { print } from './output';
import { reportFeedProblems, type Runner } from './runner';
import { loadTable } from './views/loads';

/** Has the ingestion service make the change, and shows what came of it. */
export async function amend(command: Command, runner: Runner, amendment: Amendment, done: string): Promise<void> {
  const result = await runner.result({ kind: 'ingest', amend: amendment });
  const isDone = result.feeds.every(({ error }) => error === undefined);
  const lines = loadTable(result.feeds);
  const next = lines.length > 0 ? ' A running server now publishes from it; without one, `leadline run` does.' : '';
  print(command, result, () => [...lines, ...(isDone ? [`${done}.${next}`] : [])].join('\n'));
  reportFeedProblems(result.feeds);
}
