import type { Application, Upkeep } from '@leadline/domain';
import type { Transport } from './transport';

export class UpkeepClient implements Upkeep {
  constructor(private readonly http: Transport) {}

  apply(archive: Uint8Array, dryRun?: boolean): Promise<Application> {
    const headers = { 'content-type': 'application/zip' };
    return this.http.json('PUT', ['workspace'], { query: { dryRun }, body: archive, headers });
  }
}
