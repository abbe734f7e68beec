import type { BatchView, FeedStatus, LedgerDesk, LedgerQuery, Page } from '@leadline/domain';
import type { QuarantineEntry, QuarantineQuery, Revision } from '@leadline/domain';
import type { Transport } from './transport';

export class LedgerClient implements LedgerDesk {
  constructor(private readonly http: Transport) {}

  batches(query: LedgerQuery): Promise<Page<'batches', BatchView>> {
    return this.http.get(['batches'], query);
  }

  quarantine(query: QuarantineQuery): Promise<Page<'entries', QuarantineEntry>> {
    return this.http.get(['quarantine'], query);
  }

  async feedStatuses(): Promise<FeedStatus[]> {
    return (await this.http.get<{ feeds: FeedStatus[] }>(['feeds', 'status'])).feeds;
  }

  async revisions(series: string, asOf?: string): Promise<Revision[]> {
    return (await this.http.get<{ revisions: Revision[] }>(['series', series, 'revisions'], { asOf })).revisions;
  }
}
