import { STRATEGY_STATES } from '@leadline/domain';
import type { StrategyBoard, StrategyView } from '@leadline/client';
import type { ReactNode } from 'react';
import { useBoard } from '../queries';
import { SignalRow } from '../signal/signal-row';
import { Loaded } from '../ui/loaded';
import { Notice } from '../ui/notice';
import { Page } from '../ui/page';

const HEADS = ['Strategy', 'Signal', 'Change', 'As of', 'Valid until', 'Edge over its best baseline'];

/** Real signals, then simulated ones, then strategies with none. */
const placeOf = ({ signal }: StrategyView): number => (signal ? Number(signal.simulated) : 2);

function tallyOf({ strategies }: StrategyBoard): string {
  return STRATEGY_STATES.toReversed()
    .map((wanted) => [strategies.filter(({ state }) => state === wanted).length, wanted])
    .filter(([amount]) => amount !== 0)
    .map((tally) => tally.join(' '))
    .join(' · ');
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
  const ordered = strategies.toSorted((a, b) => placeOf(a) - placeOf(b));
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
    </div>
  );
}

export function Today(): ReactNode {
  const query = useBoard();
  return (
    <Page title="Today" about={query.data && tallyOf(query.data)}>
      <Loaded query={query}>{(board) => <Board board={board} />}</Loaded>
    </Page>
  );
}
