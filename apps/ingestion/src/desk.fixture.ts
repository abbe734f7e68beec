import 'reflect-metadata';
import { utimesSync } from 'node:fs';
import { join } from 'node:path';
import { formatDay, parseDay } from '@leadline/domain';
import { createLogger } from '@leadline/runtime';
import { viewSeries } from '@leadline/series';
import { Store } from '@leadline/store';
import { TestWorkspace } from '@leadline/testing';
import { Workspace } from '@leadline/workspace';
import { afterAll, beforeAll } from 'vitest';
import { FeedLoaderService } from './feed-loader.service';

export const folder = new TestWorkspace();
export let store: Store;
beforeAll(async () => void (store = await Store.local()));
afterAll(() => Promise.all([store.close(), folder.remove()]));

/** Day 0 is 1 October 2022, so day 31 is 1 November. */
const dateOf = (day: number) => formatDay(parseDay('2022-10-01') + day);
export const priceOn = (day: number) => 7000 + ((day * day * 7) % 90);

let desks = 0;
/** One feed, with series names of its own, and a clock that each load moves on. */
export function newDesk(yaml = '', frequency = 'daily') {
  const feed = `f${desks++}`;
  const clock = { clock: undefined as unknown as Date };
  const loader = new FeedLoaderService(store, new Workspace(folder.folder), clock, createLogger('silent'));
  const ask = (day: number, request) => {
    clock.clock = new Date(`${dateOf(day)}T22:00Z`);
    return loader.load(feed, request, new AbortController().signal);
  };
  const configure = (text: string) =>
    folder.write({
      [`feeds/${feed}.yaml`]: `source: file\npath: data/${feed}/*.csv\nread: { frequency: ${frequency} }\n${text.replaceAll('@', feed)}`,
    });
  configure(yaml);
  const write = (file: string, text: string, savedOn = 0) => {
    folder.write({ [`data/${feed}/${file}.csv`]: text.replaceAll('@', feed) });
    utimesSync(join(folder.folder, `data/${feed}/${file}.csv`), new Date(), new Date(dateOf(savedOn)));
  };
  const observations = async (name: string, day: number) => {
    const { series } = store;
    const found = await series.histories(await series.find([feed + name]), await series.ledgerPosition());
    return found.size > 0 ? viewSeries(found.get(feed + name)!, parseDay(dateOf(day))).observations : [];
  };
  return {
    feed,
    configure,
    write,
    observations,
    /** Prices from one day to another, but for the edits, which are by column and day. */
    prices(file: string, [from, to]: number[], edits = {}, { columns = ['A'], savedOn = 0 } = {}) {
      const days = Array.from({ length: to - from + 1 }, (_, at) => from + at);
      const row = (day) => [dateOf(day), ...columns.map((name, at) => edits[name + day] ?? priceOn(day) * (at + 1))];
      write(file, [['date', ...columns.map((name) => `@${name}`)], ...days.map(row)].join('\n') + '\n', savedOn);
    },
    load: (day: number, restate = false) => ask(day, { restate }),
    amend: (day: number, amend) => ask(day, { amend }),
    held: () => store.feeds.quarantine.list({ feed, status: 'held' }),
    price: async (day: number, name = 'A') =>
      (await observations(name, 400)).find(({ period }) => period === dateOf(day))?.value,
  };
}
