import { inScope, isRefusal, type FeedView, type Scope, type SeriesSummary } from '@leadline/domain';
import { StoreDesk } from '@leadline/operations';
import { Platform } from '@leadline/pipeline';
import { CompiledStrategy } from '@leadline/strategy';
import { Injectable } from '@nestjs/common';

/** The data that a key may see. One with a scope sees what its strategies read, since data is often licensed. */
@Injectable()
export class CatalogueService {
  constructor(
    private readonly platform: Platform,
    private readonly desk: StoreDesk,
  ) {}

  async series(scope: Scope): Promise<SeriesSummary[]> {
    const all = await this.desk.listSeries();
    if (scope === null) return all;
    const read = (await this.desk.strategies()).flatMap(({ name, definition }) => {
      if (!definition || !inScope(scope, name)) return [];
      const { assets = [] } = definition;
      const names = Array.isArray(assets)
        ? assets
        : all.filter(({ feed }) => feed === assets.feed).map((series) => series.name);
      return new CompiledStrategy(definition, names).allSeries;
    });
    const visible = new Set(read);
    return all.filter(({ name }) => visible.has(name));
  }

  async feeds(scope: Scope): Promise<FeedView[]> {
    const series = await this.series(scope);
    const names = (await this.platform.workspace.feedNames()).filter(
      (name) => scope === null || series.some(({ feed }) => feed === name),
    );
    return Promise.all(
      names.map(async (name) => {
        const own = series.filter(({ feed }) => feed === name);
        return {
          name,
          ...(await this.fileOf(name)),
          series: own.length,
          staleSeries: own.filter(({ stale }) => stale).length,
          lastRelease:
            own
              .map(({ lastRelease }) => lastRelease)
              .sort()
              .at(-1) ?? null,
        };
      }),
    );
  }

  /** Leaves out addresses, headers and queries, which may hold secrets. */
  private async fileOf(name: string): Promise<Pick<FeedView, 'source' | 'description' | 'simulated' | 'error'>> {
    try {
      const { source, description = null, simulated } = await this.platform.workspace.feed(name);
      return { source, description, simulated, error: null };
    } catch (error) {
      if (!isRefusal(error)) throw error;
      return { source: null, description: null, simulated: false, error: error.message };
    }
  }
}
