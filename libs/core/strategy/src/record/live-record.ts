import { parseDay, type Backtest, type Day, type Decision, type Signal } from '@leadline/domain';
import { localTime } from '../timing/cutoff';
import { reachVerdict } from './verdict';
import type { Decided } from './walk-forward';

/** The first day whose close a signal can be traded at: the day of publication if that came before noon, or else the next. */
function firstCloseAfter(publishedAt: string, timeZone: string): Day {
  const { day, time } = localTime(timeZone, new Date(publishedAt));
  return day + (time < '12' ? 0 : 1);
}

/** Scores the signals that were published on time and could be traded, corrections included, each from its own publication. */
export async function scoreLiveRecord(
  decided: Decided,
  signals: Signal[],
  variants: number,
): Promise<Backtest['live']> {
  const { signal, decide } = decided.data.setup.strategy;
  const published = signals
    .filter(({ type, tradable }) => type === signal.type && tradable !== false)
    .map((each) => ({ ...each, fillsFrom: firstCloseAfter(each.publishedAt, decide.timeZone) }));
  if (published.length === 0) return null;
  // A signal that is dated after its publication was made under a clock set forward, and so is a rehearsal.
  const rehearsed = new Set<Decision>(published.filter(({ asOf, fillsFrom }) => parseDay(asOf) > fillsFrom));
  const { card } = await reachVerdict(decided, published, { variants, isPointInTime: (each) => !rehearsed.has(each) });
  return { signals: new Set(published.map(({ asOf }) => asOf)).size, ...card };
}
