import type { QueueBoard } from '@leadline/domain';
import type { Command } from 'commander';
import { print, formatTable } from '../output';
import { withClient } from '../with-session';

export function queues(program: Command): void {
  program
    .command('queues')
    .description("show each stage's queue, its workers and the open tasks")
    .action((_: object, command: Command) =>
      withClient(command, async (client) => {
        const board = await client.health.queues();
        print(command, board, () => describe(board));
      }),
    );
}

function describe(board: QueueBoard): string {
  const rows = board.queues.map((queue) => ({
    ...queue,
    waitSeconds: Math.round(queue.waitSeconds),
    workers: queue.workers.map(({ id }) => id).join(' ') || 'none',
  }));
  const tasks = board.tasks.map((task) => ({ ...task, progress: `${Math.round(task.progress * 100)}%` }));
  return `${formatTable(rows)}\n\n${tasks.length > 0 ? formatTable(tasks) : 'No task is open.'}`;
}
