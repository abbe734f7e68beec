import type { Database } from './database';

/**
 * A pause goes by name, so renaming a paused strategy's file would end it unnoticed. Instead, while a paused strategy's
 * file is gone, its pause holds every strategy that has appeared since and has not published.
 */
export class OrphanedPausesRepository {
  constructor(private readonly database: Database) {}

  /** Notes the strategies that a pause does not hold: those that stood beside its own. Pausing again changes nothing. */
  async exempt(paused: string, others: string[]): Promise<void> {
    await this.database.pauseExemption.createMany({ data: { paused, strategies: others }, skipDuplicates: true });
  }

  /** The pauses of missing strategies that hold this one. `present` are the workspace's strategies. */
  holding(strategy: string, present: string[]): Promise<{ strategy: string; reason: string }[]> {
    // A pause from before there were exemptions holds only strategies that have never published.
    return this.database.$queryRaw`
      select pause.strategy, reason from pause left join pause_exemption on paused = pause.strategy
      where pause.strategy <> all(${[strategy, ...present]}::text[])
        and ${strategy}::text <> all(coalesce(strategies, '{}'))
        and not exists (
          select from signal where signal.strategy = ${strategy}
            and (paused is null or (body->>'publishedAt')::timestamptz > paused_at)
        )
      order by paused_at`;
  }

  /** Lets the strategy publish. False if nothing held it. */
  async release(strategy: string, present: string[]): Promise<boolean> {
    const pauses = await this.holding(strategy, present);
    for (const { strategy: paused } of pauses) {
      const published = await this.database.signal.groupBy({ by: ['strategy'] });
      await this.database.pauseExemption.upsert({
        where: { paused },
        create: { paused, strategies: [strategy, ...published.map((row) => row.strategy)] },
        update: { strategies: { push: strategy } },
      });
    }
    return pauses.length > 0;
  }
}
