import { BASES, didYouMean, formatDay, NotFound, parseDay, type Day, type Revision } from '@leadline/domain';
import { clockToday } from '@leadline/runtime';
import { viewSeries, type History } from '@leadline/series';
import { dateForListing } from '@leadline/strategy';
import type { Context, Handlers } from '../context';
import type { SERIES_OPERATIONS } from '../contract/series';
import { visibleSeries } from '../lookups';
import { slicePage } from '../paging';

async function findHistory(context: Context, name: string): Promise<History> {
  if (context.caller.scope && !(await visibleSeries(context)).some((series) => series.name === name))
    throw new NotFound(`This key's strategies read no series ${name}`);
  const { series, arrivals } = context.store;
  const history = (await series.histories(await series.find([name]), await series.ledgerPosition())).get(name);
  if (history) return dateForListing(history, await arrivals.publicationsReading(name));
  throw new NotFound(
    `There is no series ${name}.${didYouMean(name, await series.names()) || ' `leadline ingest` loads the feeds, and `leadline series` lists them'}`,
  );
}

function dayOrToday({ settings }: Context, asOf: string | undefined): Day {
  return asOf === undefined ? clockToday(settings) : parseDay(asOf);
}

/** Of several releases of a period on one day, only the last is listed. */
function listRevisions({ periods, releases, values, bases }: History, day: Day): Revision[] {
  const isReplaced = (row: number): boolean => periods[row + 1] === periods[row] && releases[row + 1] === releases[row];
  return [...periods.keys()]
    .filter((row) => releases[row] <= day && !isReplaced(row))
    .map((row) => ({
      period: formatDay(periods[row]),
      releasedOn: formatDay(releases[row]),
      value: Number.isNaN(values[row]) ? null : values[row],
      basis: BASES[bases[row]],
    }));
}

export const seriesHandlers: Handlers<typeof SERIES_OPERATIONS> = {
  async 'GET /v1/series'(query, context) {
    const { rows, next } = slicePage(await visibleSeries(context), query, ({ name }) => name);
    return { series: rows, next };
  },

  async 'GET /v1/series/{name}'({ name, asOf, ...query }, context) {
    const view = viewSeries(await findHistory(context, name), dayOrToday(context, asOf));
    const { rows, next } = slicePage(view.observations, query, ({ period }) => period);
    return { ...view, observations: rows, next };
  },

  async 'GET /v1/series/{name}/revisions'({ name, asOf, ...query }, context) {
    const all = listRevisions(await findHistory(context, name), dayOrToday(context, asOf));
    const { rows, next } = slicePage(all, query, ({ period, releasedOn }) => `${period}.${releasedOn}`);
    return { revisions: rows, next };
  },
};
