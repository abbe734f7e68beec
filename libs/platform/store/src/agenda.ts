import type { Day } from '@leadline/domain';
import { exclusively, type Connection, type Database } from './database';
import type { FeedState } from './generated/client';
import { RunsRepository } from './runs.repository';

export type FeedTiming = Pick<
  FeedState,
  'feed' | 'schedule' | 'nextFetchAt' | 'fetchRun' | 'lastAttemptAt' | 'announced' | 'due'
>;

/** What schedulers have done and have yet to do. It is in the database, so no restart or second replica repeats any. */
export class Agenda {
  readonly runs: RunsRepository;

  constructor(private readonly connection: Connection) {
    this.runs = new RunsRepository(connection as Database);
  }

  /** The runs that the work starts and its marks of them are stored together, by one scheduler at a time. */
  static edit<Result>(database: Database, work: (agenda: Agenda) => Promise<Result>): Promise<Result> {
    return exclusively(database, 'agenda', (transaction) => work(new Agenda(transaction)));
  }

  feeds(): Promise<FeedTiming[]> {
    return this.connection.feedState.findMany();
  }

  async setFeed(feed: string, data: Partial<Omit<FeedTiming, 'feed' | 'due'>>): Promise<void> {
    await this.connection.feedState.upsert({ where: { feed }, create: { feed, ...data }, update: data });
  }

  /** The series that the feed's due batches changed. */
  async changedSeries({ feed, announced, due }: FeedTiming): Promise<string[]> {
    const series = await this.connection.$queryRaw<{ name: string }[]>`
      select distinct name from batch join load on batch_id = batch.id join series on series.id = series_id
      where batch.feed = ${feed} and batch.id > ${announced} and batch.id <= ${due} and (rows > 0 or starts_history)`;
    return series.map(({ name }) => name);
  }

  async listFeedSeries(feed: string): Promise<string[]> {
    return (await this.connection.series.findMany({ where: { feed }, select: { name: true } })).map(({ name }) => name);
  }

  async passedDates(): Promise<Map<string, Day>> {
    return new Map((await this.connection.passedDate.findMany()).map(({ strategy, date }) => [strategy, date]));
  }

  async setPassedDate(strategy: string, date: Day): Promise<void> {
    await this.connection.passedDate.upsert({ where: { strategy }, create: { strategy, date }, update: { date } });
  }
}
