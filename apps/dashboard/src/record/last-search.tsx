import type { Search, Strategy } from '@leadline/client';
import { useQuery } from '@tanstack/react-query';
import type { ReactNode } from 'react';
import { commandLine, instant } from '../format';
import { useClient } from '../session';
import { Loaded } from '../ui/loaded';
import { Panel, SourceContext } from '../ui/panel';
import { StartRun } from '../ui/start-run';
import { searchTitle, Trials } from './model';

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

export function SearchTrials({ search, definition }: { search: Search; definition?: Strategy }): ReactNode {
  const origin = search.peeks ? "the study's protocol, which reads the future" : 'a backtest with --search';
  return (
    <SourceContext value={{ source: `${origin}, ${instant(search.createdAt)}`, simulated: search.simulated }}>
      <Trials rows={search.trials} title={searchTitle({ definition })} />
    </SourceContext>
  );
}

/** The candidates of the last `backtest --search`, or else of the last study. */
export function LastSearch({ definition }: { definition: Strategy }): ReactNode {
  const client = useClient();
  const { name } = definition;
  const query = useQuery({
    queryKey: ['search', name],
    queryFn: () => client.request('GET /v1/strategies/{name}/search', { name }),
  });
  return (
    <Loaded query={query}>
      {({ search }) =>
        search ? <SearchTrials search={search} definition={definition} /> : <HowToSearch definition={definition} />
      }
    </Loaded>
  );
}
