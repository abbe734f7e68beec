import type { Application, PruneRequest, Pruning, Upkeep } from '@leadline/domain';
import type { Transport } from './transport';

export class UpkeepClient implements Upkeep {
  constructor(private readonly http: Transport) {}

  apply(archive: Uint8Array, dryRun?: boolean): Promise<Application> {
    const headers = { 'content-type': 'application/zip' };
    return this.http.json('PUT', ['workspace'], { query: { dryRun }, body: archive, headers });
  }

  async backup(): Promise<AsyncIterable<Uint8Array>> {
    return (await this.http.send('GET', ['backup'])).body as AsyncIterable<Uint8Array>;
  }

  prune(request: PruneRequest = {}): Promise<Pruning> {
    return this.http.post(['prune'], request);
  }
}
