import type { SeriesSummary, StoredBacktest } from '@leadline/domain';
import type { StrategyView } from '@leadline/client';
import type { Strategy } from '@leadline/strategy';
import { useQuery } from '@tanstack/react-query';
import type { ReactNode } from 'react';
import { REFRESH_MILLISECONDS, useBoard, useRecessions, useSeriesList } from '../queries';
import { LastSearch } from '../record/last-search';
import { BacktestPanels } from '../record/record';
import { linkTo } from '../route';
import { hasStatus, useClient } from '../session';
import { History } from '../signal/history';
import { SignalRow } from '../signal/signal-row';
import { Loaded } from '../ui/loaded';
import { Notice } from '../ui/notice';
import { Page } from '../ui/page';
import { StartRun } from '../ui/start-run';

/** The stored series that a strategy's features name, and its assets' feed. */
function sourceOf(definition: Strategy | undefined, series: SeriesSummary[] = []): string {
  const { features = {}, assets = [] } = definition ?? {};
  const words = new Set(Object.values(features).flatMap((expression) => expression.split(/[^\p{L}\p{N}_.]+/u)));
  const names = [
    ...series.map(({ name }) => name).filter((name) => words.has(name)),
    ...(Array.isArray(assets) ? assets : [`the ${assets.feed} feed`]),
  ];
  return `walk-forward backtest${names.length > 0 ? ` on ${names.join(', ')}` : ''}`;
}

function shortfallOf(backtest: StoredBacktest | null, { signal }: StrategyView): string | undefined {
  if (!backtest) return 'There is no backtest yet, and the charts and scores come from one.';
  if (backtest.outdated) return "The strategy's file has changed since this backtest.";
  const last = backtest.decisions[backtest.decisions.length - 1].asOf;
  const isBehind =
    signal && backtest.finishedAt < signal.publishedAt && (last < signal.asOf || signal.corrects !== null);
  return isBehind ? `This backtest is older than the signal. It ends on ${last}.` : undefined;
}

function Backtested({ strategy, backtest }: { strategy: StrategyView; backtest: StoredBacktest | null }): ReactNode {
  const { name, definition } = strategy;
  const series = useSeriesList().data;
  const source = sourceOf(definition, series);
  const recessions = useRecessions(backtest?.simulated ?? true);
  const shortfall = shortfallOf(backtest, strategy);
  const canSearch = definition && definition.search.regime.length + definition.search.network.length > 0;
  return (
    <>
      {shortfall !== undefined && (
        <Notice tone="warn">
          <span>{shortfall}</span>
          <StartRun
            label="Run the backtest"
            request={{ kind: 'backtest', strategy: name }}
            command={['backtest', name]}
          />
        </Notice>
      )}
      {backtest && (
        <BacktestPanels
          {...{ backtest, definition, source, recessions, series }}
          search={canSearch && <LastSearch definition={definition} />}
        />
      )}
    </>
  );
}

function Details({ strategy, today }: { strategy: StrategyView; today: string }): ReactNode {
  const client = useClient();
  const { name, signal, definition } = strategy;
  const query = useQuery({
    queryKey: ['backtest', name],
    queryFn: async () => {
      // Asking for one that is absent would put an error in the browser's console.
      if ((await client.backtests({ strategy: name, limit: 1 })).backtests.length === 0) return null;
      return client.backtest(name).catch((error: unknown) => {
        if (hasStatus(error, 404)) return null;
        throw error;
      });
    },
    refetchInterval: ({ state }) =>
      shortfallOf(state.data ?? null, strategy) === undefined ? false : REFRESH_MILLISECONDS,
  });
  return (
    <div className="panels">
      <div className="board alone">
        <SignalRow strategy={strategy} today={today} alone />
      </div>
      <Loaded query={query}>{(backtest) => <Backtested strategy={strategy} backtest={backtest} />}</Loaded>
      {signal && (
        <div className="panels">
          <History latest={signal} />
        </div>
      )}
    </div>
  );
}

export function StrategyPage({ name }: { name: string }): ReactNode {
  const query = useBoard();
  const strategies = query.data?.strategies ?? [];
  const strategy = strategies.find((each) => each.name === name);
  const others = (
    <nav className="siblings" aria-label="Strategies">
      {strategies.map((each) => (
        <a key={each.name} href={linkTo('strategy', each.name)} aria-current={each === strategy && 'page'}>
          {each.name}
        </a>
      ))}
    </nav>
  );
  return (
    <>
      {others}
      <Page title={name} about={strategy?.definition?.description}>
        <Loaded query={query}>
          {({ today }) =>
            strategy ? <Details strategy={strategy} today={today} /> : <Notice>This key sees no such strategy.</Notice>
          }
        </Loaded>
      </Page>
    </>
  );
}
