import type { Day } from '@leadline/domain';
import {
  ASSET,
  checkQuotes,
  namesIn,
  parseContract,
  parseExpression,
  Snapshot,
  type Column,
  type Histories,
} from '@leadline/series';
import type { Problem } from '../problems';
import { compileStrategy, type ResolvedStrategy } from '../compiled-strategy';
import type { StrategyDefinition } from '../schema';
import { positionInstrument } from '../signals/position/contracts';

/** What a schema cannot see of the instruments. The features must be readable. */
export function* checkInstruments({ instruments = {}, features }: StrategyDefinition): Iterable<Problem> {
  const unfit = new Set([ASSET, ...Object.keys(instruments)]);
  for (const [name, text] of Object.entries(features))
    if (namesIn(parseExpression(text)).some((read) => unfit.has(read))) unfit.add(name);

  for (const [name, { spot, contract, quotes }] of Object.entries(instruments)) {
    const path = ['instruments', name];
    if (name === ASSET) yield { path, message: 'this name is reserved' };
    if (Object.hasOwn(features, name)) yield { path, message: 'a feature has this name too' };
    const { ahead } = parseContract(contract);
    if (!quotes[ahead]) {
      const message = `${contract} needs ${ahead + 1} quotes, from the running period outwards. Write null for a nearer one that nobody quotes`;
      yield { path: [...path, 'quotes'], message };
    }
    for (const input of [spot, ...quotes])
      if (input !== null && unfit.has(input))
        yield {
          path,
          message: `"${input}" is an instrument, or reads one or \`asset\`. Name a series, or a feature of series`,
        };
  }
}

/** Refuses quotes whose history by the day contradicts the contract that the strategy declares. */
export function checkContracts(setup: ResolvedStrategy, histories: Histories, day: Day): void {
  const [compiled, { signal }] = [compileStrategy(setup), setup.strategy];
  const target = compiled.signalTarget;
  const snapshot = new Snapshot(histories, compiled, day);
  const read = (name: string): Column => snapshot.column({ kind: 'name', name });
  for (const instrument of compiled.instruments.values()) checkQuotes(instrument, read);
  if (target?.type !== 'settlement') return;
  const curve = signal.type === 'position' ? signal.quotes : undefined;
  checkQuotes(positionInstrument(target, curve), read, { rolls: false });
}
