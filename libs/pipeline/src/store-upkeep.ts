import { Refusal, type Application, type Upkeep } from '@leadline/domain';
import type { Platform } from './platform';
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
}
