import type { StrategyBoard, StrategyView } from '@leadline/client';
import { STRATEGY_STATES } from '@leadline/domain';
import type { ReactNode } from 'react';
import { useBoard, useCalendar } from '../queries';
import { linkTo } from '../route';
import { SignalRow } from '../signal/signal-row';
import { Badge } from '../ui/badge';
import { Loaded } from '../ui/loaded';
import { Notice } from '../ui/notice';
import { Page } from '../ui/page';
import { Panel } from '../ui/panel';
import { StrategyLinks } from '../ui/strategy-links';
import { Releases } from './calendar';

const NEXT_RELEASES = 6;
const HEADS = ['Strategy', 'Signal', 'Recent', 'Change', 'As of', 'Valid until', 'Edge over its best baseline'];

/** Real signals, then simulated ones, then strategies with none. */
const sortOrder = ({ signal }: StrategyView): number => (signal ? Number(signal.simulated) : 2);

function countStates({ strategies }: StrategyBoard): string {
  return STRATEGY_STATES.toReversed()
    .map((wanted) => [strategies.filter(({ state }) => state === wanted).length, wanted])
    .filter(([amount]) => amount !== 0)
    .map((tally) => tally.join(' '))
    .join(' · ');
}

const onlyWaitsForData = ({ state, signal, missing }: StrategyView): boolean =>
  state === 'waiting' && !signal && missing !== null;

/** Strategies that have never had their data take one line for each remedy. */
function WaitingForData({ strategies }: { strategies: StrategyView[] }): ReactNode {
  return [...new Set(strategies.map(({ missing }) => missing?.remedy))].map((remedy) => {
    const alike = strategies.filter(({ missing }) => missing?.remedy === remedy);
    const series = new Set(alike.flatMap(({ missing }) => missing?.series ?? []));
    return (
      <article key={remedy} className="signal waiting together" aria-label={alike.map(({ name }) => name).join(', ')}>
        <p>
          <Badge label="waiting" /> <StrategyLinks names={alike.map(({ name }) => name)} />{' '}
          <span className="reason">
            for {[...series].join(', ') || 'data'}. {remedy}
          </span>
        </p>
      </article>
    );
  });
}

/** The overdue releases and the next ones, of the series that some strategy reads. */
function DueNext(): ReactNode {
  return (
    <Panel title="Due next" note={<a href={linkTo('calendar')}>The whole calendar</a>}>
      <Loaded query={useCalendar()}>
        {({ releases, today }) => {
          // A daily price is always due next, so it is news only when it is late.
          const notable = releases.filter(
            ({ strategies, frequency, overdue }) => strategies.length > 0 && (overdue || frequency !== 'daily'),
          );
          return (
            <Releases releases={notable.filter(({ overdue }, at) => overdue || at < NEXT_RELEASES)} today={today} />
          );
        }}
      </Loaded>
    </Panel>
  );
}

function Board({ board: { strategies, today } }: { board: StrategyBoard }): ReactNode {
  if (strategies.length === 0)
    return (
      <Notice>
        <span>
          There is no strategy to show. Add one as <code>strategies/NAME.yaml</code> in the workspace.
        </span>
      </Notice>
    );
  const ordered = strategies.filter((each) => !onlyWaitsForData(each)).toSorted((a, b) => sortOrder(a) - sortOrder(b));
  return (
    <div className="board">
      <div className="heads" aria-hidden>
        {HEADS.map((head) => (
          <span key={head}>{head}</span>
        ))}
      </div>
      {ordered.map((strategy) => (
        <SignalRow key={strategy.name} strategy={strategy} today={today} />
      ))}
      <WaitingForData strategies={strategies.filter(onlyWaitsForData)} />
    </div>
  );
}

export function Today(): ReactNode {
  const query = useBoard();
  return (
    <Page title="Today" about={query.data && countStates(query.data)}>
      <Loaded query={query}>{(board) => <Board board={board} />}</Loaded>
      <DueNext />
    </Page>
  );
}
