import type { Variant } from '@leadline/strategy';
import type { Database } from './database';

/** The definitions that this store has scored, by the question that they were scored on. */
export class VariantsRepository {
  constructor(private readonly database: Database) {}

  /** Adding one again changes nothing. */
  async add(variants: Variant[]): Promise<void> {
    await this.database.variant.createMany({ data: variants, skipDuplicates: true });
  }

  count(question?: string): Promise<number> {
    return this.database.variant.count({ where: { question } });
  }

  /** The definitions and assets of the stored runs that scored a strategy. */
  scoredRuns(): Promise<{ definition: Record<string, unknown>; assets: string[] }[]> {
    return this.database.$queryRaw`
      select distinct on (definition::text, pin->>'assets') definition, pin->'assets' as assets from run
      where kind in ('backtest', 'live') and status = 'done' and definition is not null and pin is not null`;
  }
}
