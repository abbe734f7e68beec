import type { Readable } from 'node:stream';
import { Refusal, type Application, type PruneRequest, type Pruning, type Upkeep } from '@leadline/domain';
import type { Platform } from '@leadline/pipeline';
import type { Restoration } from '@leadline/store';
import type { StoreAdmin } from './store-admin';

export class StoreUpkeep implements Upkeep {
  constructor(
    private readonly platform: Platform,
    private readonly admin: StoreAdmin,
  ) {}

  async apply(archive: Uint8Array, dryRun = false): Promise<Application> {
    if (!this.platform.settings.cluster)
      throw new Refusal(
        'Local mode reads the workspace folder itself. Name a cluster with --server, or with LEADLINE_DATABASE_URL and LEADLINE_REDIS_URL',
      );
    const application = await (await import('./apply')).applyArchive(this.platform, archive, dryRun);
    const { applied, version, changes } = application;
    if (applied) await this.admin.record('workspace.apply', `version ${version}`, { changedFiles: changes.length });
    return application;
  }

  async backup(): Promise<Readable> {
    await this.admin.record('store.backup', 'store');
    return this.platform.store.backups.create();
  }

  async restore(backup: Readable): Promise<Restoration> {
    const restoration = await this.platform.store.backups.restore(backup);
    await this.admin.record('store.restore', 'store', restoration);
    return restoration;
  }

  async prune({ keepDays = this.platform.settings.keepDays, dryRun }: PruneRequest = {}): Promise<Pruning> {
    const pruning = await this.platform.store.prune(keepDays, dryRun);
    if (!dryRun) await this.admin.record('store.prune', 'store', { keepDays, ...pruning });
    return pruning;
  }
}
