import type { StoredBacktest } from '@leadline/domain';
import type { StrategyView } from '@leadline/client';
import { keepPreviousData, useQuery } from '@tanstack/react-query';
import type { ReactNode } from 'react';
import { instant, listSome } from '../format';
import { useBoard, useRecessions, useSeriesList } from '../queries';
import { Downloads } from '../record/downloads';
import { LastSearch } from '../record/last-search';
import { BacktestPanels } from '../record/record';
import { linkTo } from '../route';
import { hasStatus, useClient } from '../session';
import { History } from '../signal/history';
import { SignalRow } from '../signal/signal-row';
import { WhatIf } from '../signal/what-if';
import { Loaded } from '../ui/loaded';
import { Notice } from '../ui/notice';
import { Page } from '../ui/page';
import { StartRun } from '../ui/start-run';

/** Why the page's charts and scores cannot be taken as current, if they cannot. */
function findShortfall(backtest: StoredBacktest | null, { signal }: StrategyView): string | undefined {
  if (!backtest) return 'There is no backtest yet, and the charts and scores come from one.';
  if (backtest.definitionChanged) return "The strategy's file has changed since this backtest.";
  if (backtest.outdated) return `The data has changed since this backtest: ${listSome(backtest.changedSeries)}.`;
  const last = backtest.decisions[backtest.decisions.length - 1].asOf;
  const isBehind = signal && backtest.finishedAt < signal.publishedAt && last < signal.asOf;
  return isBehind ? `This backtest is older than the signal. It ends on ${last}.` : undefined;
}

function Backtested({ strategy, backtest }: { strategy: StrategyView; backtest: StoredBacktest | null }): ReactNode {
  const { name, definition, inputs } = strategy;
  const series = useSeriesList().data;
  const source = `walk-forward backtest on ${listSome(inputs)}`;
  const recessions = useRecessions(backtest?.simulated ?? true);
  const shortfall = findShortfall(backtest, strategy);
  const canSearch =
    definition && Object.values(definition.search).some((steps) => Array.isArray(steps) && steps.length > 0);
  return (
    <>
      <Notice tone={shortfall === undefined ? undefined : 'warn'}>
        <span>{shortfall ?? `This backtest is up to date. It finished ${instant(backtest?.finishedAt ?? '')}.`}</span>
        {backtest && <Downloads backtest={backtest} />}
        <StartRun
          label="Run the backtest"
          request={{ kind: 'backtest', strategy: name }}
          command={['backtest', name]}
        />
      </Notice>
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
    // An edit to the file starts no run and sends no event, so the definition is part of the key.
    queryKey: ['backtest', name, definition],
    placeholderData: keepPreviousData,
    queryFn: async () => {
      // Asking for one that is absent would put an error in the browser's console.
      if ((await client.backtests({ strategy: name, limit: 1 })).backtests.length === 0) return null;
      return client.backtest(name).catch((error: unknown) => {
        if (hasStatus(error, 404)) return null;
        throw error;
      });
    },
  });
  return (
    <div className="panels">
      <div className="board alone">
        <SignalRow strategy={strategy} today={today} alone />
      </div>
      <Loaded query={query}>{(backtest) => <Backtested strategy={strategy} backtest={backtest} />}</Loaded>
      {definition && strategy.missing === null && <WhatIf name={name} inputs={strategy.inputs} />}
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
      <Page
        title={name}
        about={strategy?.definition?.description}
        actions={<a href={linkTo('compare', name)}>Compare its backtests</a>}
      >
        <Loaded query={query}>
          {({ today }) =>
            strategy ? <Details strategy={strategy} today={today} /> : <Notice>This key sees no such strategy.</Notice>
          }
        </Loaded>
      </Page>
    </>
  );
}
