import { summarise, type Rows } from '@leadline/series';
import type { Addition, NewBatch } from '@leadline/store';
import type { LoadContext } from './load-context';

const changes = ({ plan }: Addition): boolean => plan.rows.periods.length > 0 || plan.startsHistory;

/** Collects what a transaction adds, and stores it at once. A batch in which nothing changes is left out. */
export class BatchWriter {
  private readonly pending: Map<NewBatch, Addition[]>;

  /** The batches are stored in the order given here. */
  constructor(
    private readonly context: Pick<LoadContext, 'ledger' | 'outcome'>,
    batches: NewBatch[],
  ) {
    this.pending = new Map(batches.map((batch) => [batch, []]));
  }

  /** `history` is the series once the addition is in it. Leave it out if a later addition to the series will give it. */
  add(batch: NewBatch, addition: Omit<Addition, 'summary'>, history?: Rows): void {
    this.pending.get(batch)?.push({ ...addition, summary: history && summarise(history) });
  }

  /** Gives the ids of the batches that were stored. */
  async commit(): Promise<Map<NewBatch, number>> {
    const { ledger, outcome } = this.context;
    const batches = [...this.pending].flatMap(([batch, additions]) =>
      additions.some(changes) ? { batch, additions } : [],
    );
    if (batches.length === 0) return new Map();
    const ids = await ledger.append(batches);
    batches.forEach(({ batch: { source }, additions }, at) => {
      for (const { settings, plan } of additions.filter(changes)) {
        const { change, rows } = plan;
        outcome.loads.push({ batch: ids[at], series: settings.name, source, rows: rows.periods.length, change });
      }
    });
    return new Map(batches.map(({ batch }, at) => [batch, ids[at]]));
  }
}
