import type { StrategyView } from '@leadline/client';
import {
  describeDecision,
  describeMetric,
  type Decision,
  type InputAge,
  type Signal,
  type Topic,
} from '@leadline/domain';
import type { ReactNode } from 'react';
import { commandLine, count, figure, listSome, percent, relativeDay } from '../format';
import { useRecentDecisions } from '../queries';
import { linkTo } from '../route';
import { Badge } from '../ui/badge';
import { Bar } from '../ui/bar';
import { Holdings } from './holdings';
import { Sparkline } from './sparkline';

interface Props {
  strategy: StrategyView;
  today: string;
}

/** Every state that applies. A paused strategy's signal may have expired too. */
function listStates({ state, signal, expired }: StrategyView): string[] {
  const others = [
    signal?.retraction && 'retracted',
    expired && 'expired',
    signal?.tradable === false && 'not tradable',
    signal?.simulated && 'simulated',
  ];
  return [...new Set([state, ...others])].filter((each) => typeof each === 'string');
}

function Fact({ name, children }: { name: string; children: ReactNode }): ReactNode {
  return (
    <div>
      <dt>{name}</dt>
      {children}
    </div>
  );
}

/** Enough of an earlier signal to see what has moved. */
function describeBriefly(decision: Decision, topic?: Topic): string {
  const { headline, probability } = describeDecision(decision, topic);
  return probability === undefined || decision.type === 'forecast' ? headline : `${headline} (${percent(probability)})`;
}

/** A first signal has none before it, so it is set beside the backtest's decision before. */
function Change({
  strategy: { previous, changedSincePrevious },
  signal,
}: Pick<Props, 'strategy'> & { signal: Signal }): ReactNode {
  const backtested = useRecentDecisions(signal.strategy)?.findLast(({ asOf }) => asOf < signal.asOf);
  const before = previous ?? backtested;
  return (
    <>
      <dd>{!previous ? 'First signal' : changedSincePrevious ? <Badge label="changed" /> : 'Same call'}</dd>
      <dd>
        {before && (
          <>
            {previous ? 'was' : 'its backtest had'} {describeBriefly(before, signal.topic)} on{' '}
            <span className="whole">{before.asOf}</span>
          </>
        )}
        {signal.corrects !== null && ` (corrected${signal.knownOn ? ` on ${signal.knownOn}` : ''})`}
      </dd>
    </>
  );
}

function describeAges(inputs: InputAge[]): string {
  const oldestFirst = inputs.toSorted((a, b) => b.ageDays - a.ageDays);
  return listSome(
    oldestFirst.map(
      ({ series, ageDays, overdue }) => `${series} ${count(ageDays, 'day')}${overdue ? ' (overdue)' : ''}`,
    ),
  );
}

function Facts({ strategy, signal, today }: Props & { signal: Signal }): ReactNode {
  const { headline, detail, probability } = describeDecision(signal, signal.topic);
  const { record, edgeReason } = signal;
  const metric = record && describeMetric(record.metric, signal.type);
  return (
    <dl>
      <Fact name="Signal">
        <dd className="call">
          <strong>{headline}</strong>
          {probability !== undefined && <Bar share={probability} />}
        </dd>
        <dd>{detail}</dd>
      </Fact>
      <Fact name="Recent">
        <Sparkline signal={signal} />
      </Fact>
      <Fact name="Change">
        <Change strategy={strategy} signal={signal} />
      </Fact>
      <Fact name="As of">
        <dd>{signal.asOf}</dd>
        <dd>{relativeDay(signal.asOf, today)}</dd>
      </Fact>
      <Fact name="Valid until">
        <dd>{signal.validUntil}</dd>
        <dd>{relativeDay(signal.validUntil, today)}</dd>
      </Fact>
      <Fact name="Edge">
        <dd>
          <Badge label={signal.edge} />{' '}
          {record && metric && (
            <span title={`${metric.lowerIsBetter ? 'Lower' : 'Higher'} is better`}>
              {metric.name} {figure(record.value)}
            </span>
          )}
        </dd>
        <dd>
          {record
            ? `${metric?.unit ? `(${metric.unit}) ` : ''}against ${figure(record.baselineValue)}, ${record.baseline}${edgeReason ? `: ${edgeReason}` : ''}`
            : 'no scored record yet'}
        </dd>
      </Fact>
    </dl>
  );
}

/** A strategy's answer, with its age and its record. On its own page, it gives the whole sentence too. */
export function SignalRow({ strategy, today, alone = false }: Props & { alone?: boolean }): ReactNode {
  const { name, definition, state, reason, signal, expired } = strategy;
  const isVoid = expired || signal?.retraction !== undefined;
  return (
    <article className={`signal ${isVoid ? 'void' : state} ${signal?.simulated ? 'unreal' : ''}`} aria-label={name}>
      <header>
        {!alone && (
          <h2>
            <a href={linkTo('strategy', name)}>{name}</a>
          </h2>
        )}
        {listStates(strategy).map((each) => (
          <Badge key={each} label={each} />
        ))}
        {!alone && <p>{definition?.description}</p>}
      </header>
      {signal && <Facts strategy={strategy} signal={signal} today={today} />}
      <div className="remarks">
        {signal?.retraction && <p className="trouble">Retracted, do not act on it: {signal.retraction.reason}</p>}
        {signal?.untradableReason && <p className="trouble">Do not trade on it: {signal.untradableReason}</p>}
        {reason !== null && state !== 'retracted' && <p className="reason">{reason}</p>}
        {state === 'new' && (
          <p className="quiet">
            No signal yet. <code>{commandLine('run', name)}</code> publishes one.
          </p>
        )}
        {signal?.type === 'allocation' && signal.note !== undefined && <p className="reason">{signal.note}</p>}
        {alone && signal && !isVoid && <p>{signal.summary}</p>}
        {alone && signal?.inputs && (
          <p className="quiet">
            Age of its data on {signal.asOf}: {describeAges(signal.inputs)}.
          </p>
        )}
        {alone && signal && !isVoid && <Holdings signal={signal} />}
      </div>
    </article>
  );
}
