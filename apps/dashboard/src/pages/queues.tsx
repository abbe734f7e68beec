import type { QueueView, TaskView } from '@leadline/domain';
import { skipToken, useQuery } from '@tanstack/react-query';
import type { ReactNode } from 'react';
import { NOTHING, percent } from '../format';
import { PROGRESS_MILLISECONDS, useIsAdmin, useKey } from '../queries';
import { linkTo } from '../route';
import { useClient } from '../session';
import { OperatorsOnly } from '../ui/action';
import { Bar } from '../ui/bar';
import { Loaded } from '../ui/loaded';
import { Page } from '../ui/page';
import { Panel } from '../ui/panel';
import { numbers, Table, type Column } from '../ui/table';

function Workers({ queue: { workers, waiting } }: { queue: QueueView }): ReactNode {
  if (workers.length === 0) return <span className={waiting > 0 ? 'trouble' : 'quiet'}>None</span>;
  return workers.map(({ id, device }) => (device === null ? id : `${id} on ${device}`)).join(', ');
}

function Progress({ task: { worker, progress } }: { task: TaskView }): ReactNode {
  if (worker === null) return <span className="quiet">Waiting</span>;
  return (
    <>
      <Bar share={progress} /> {percent(progress, 0)} by {worker}
    </>
  );
}

const QUEUE_COLUMNS: Column<QueueView>[] = [
  { head: 'Queue', cell: ({ stage }) => stage },
  numbers('Active', ({ active }) => active),
  numbers('Waiting', ({ waiting }) => waiting),
  numbers('Longest wait', ({ waiting, waitSeconds }) => (waiting > 0 ? `${Math.round(waitSeconds)} s` : NOTHING)),
  { head: 'Workers', cell: (queue) => <Workers queue={queue} />, kind: 'prose' },
];

const TASK_COLUMNS: Column<TaskView>[] = [
  { head: 'Run', cell: ({ run }) => run, kind: 'prose' },
  { head: 'Kind', cell: ({ kind }) => kind },
  {
    head: 'Strategy',
    cell: ({ strategy }) => (strategy === null ? NOTHING : <a href={linkTo('strategy', strategy)}>{strategy}</a>),
  },
  { head: 'Queue', cell: ({ stage }) => stage },
  numbers('Task', ({ index }) => index),
  numbers('Attempts', ({ attempts }) => attempts),
  { head: 'Progress', cell: (task) => <Progress task={task} />, kind: 'prose' },
];

export function Queues(): ReactNode {
  const [client, key, isAdmin] = [useClient(), useKey(), useIsAdmin()];
  const query = useQuery({
    queryKey: ['queues'],
    queryFn: isAdmin ? () => client.health.queues() : skipToken,
    refetchInterval: ({ state }) => state.data !== undefined && 2 * PROGRESS_MILLISECONDS,
  });
  if (key && !isAdmin)
    return (
      <Page title="Queues" about={<OperatorsOnly to="see the queues" command={['queues']} />}>
        {null}
      </Page>
    );
  return (
    <Page title="Queues" about="Cancel or retry a run on the Runs page.">
      <Loaded query={query}>
        {({ queues, tasks }) => (
          <div className="panels tall">
            <Panel title="Stages">
              <Table rows={queues} columns={QUEUE_COLUMNS} />
            </Panel>
            <Panel title="Open tasks" note="At most 100: the active first, then the oldest.">
              {tasks.length > 0 ? <Table rows={tasks} columns={TASK_COLUMNS} /> : <p className="empty">None.</p>}
            </Panel>
          </div>
        )}
      </Loaded>
    </Page>
  );
}
