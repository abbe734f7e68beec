import type { Backtest, RunView, Study } from '@leadline/domain';
import type { Strategy } from '@leadline/strategy';
import { useQuery } from '@tanstack/react-query';
import type { ReactNode } from 'react';
import { commandLine, instant } from '../format';
import { useClient } from '../session';
import { Loaded } from '../ui/loaded';
import { Panel, SourceContext } from '../ui/panel';
import { StartRun } from '../ui/start-run';
import { exhibitOf } from './exhibits';
import { searchTitle, Trials } from './model';

function searched({ status, request }: RunView): boolean {
  return status === 'done' && (request.kind === 'study' || (request.kind === 'backtest' && request.search === true));
}

function HowToSearch({ definition }: { definition: Strategy }): ReactNode {
  const strategy = definition.name;
  // The other studies keep no table of candidates.
  const studyCompares = definition.study === 'ffa';
  const search = ['backtest', strategy, '--search'];
  return (
    <SourceContext value={null}>
      <Panel title={searchTitle({ definition })} span={3}>
        <div className="empty">
          <p>
            No candidates have been compared yet. <code>{commandLine(...search)}</code> does so at every refit, which
            can take minutes.{studyCompares && " The study's protocol does so once."}
          </p>
          {!studyCompares ? (
            <StartRun label="Run the search" request={{ kind: 'backtest', strategy, search: true }} command={search} />
          ) : (
            <StartRun
              label="Run the study"
              request={{ kind: 'study', strategy }}
              command={['replicate', strategy, '--study-only']}
            />
          )}
        </div>
      </Panel>
    </SourceContext>
  );
}

/** The candidates of the last `backtest --search`, or else of the last study. */
export function LastSearch({ definition }: { definition: Strategy }): ReactNode {
  const client = useClient();
  const query = useQuery({
    queryKey: ['search', definition.name],
    queryFn: async () => {
      const kinds = ['backtest', 'study'] as const;
      const pages = await Promise.all(kinds.map((kind) => client.runPage({ strategy: definition.name, kind })));
      const found = pages.flatMap(({ runs }) => runs).find(searched);
      return found ? client.run(found.id) : null;
    },
  });
  return (
    <Loaded query={query}>
      {(run) => {
        const result = run?.result as Backtest | Study | undefined;
        const rows = result ? exhibitOf(result, 'search') : [];
        if (!run || !result || rows.length === 0) return <HowToSearch definition={definition} />;
        const origin = 'peeks' in result ? "the study's protocol, which reads the future" : 'a backtest with --search';
        return (
          <SourceContext value={{ source: `${origin}, ${instant(run.createdAt)}`, simulated: result.simulated }}>
            <Trials rows={rows} title={searchTitle({ definition })} />
          </SourceContext>
        );
      }}
    </Loaded>
  );
}
