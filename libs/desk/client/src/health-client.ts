import type { Check, HealthDesk, QueueBoard } from '@leadline/domain';
import type { Transport } from './transport';

export class HealthClient implements HealthDesk {
  constructor(private readonly http: Transport) {}

  queues(): Promise<QueueBoard> {
    return this.http.get(['queues']);
  }

  async checks(): Promise<Check[]> {
    return (await this.http.get<{ checks: Check[] }>(['checks'])).checks;
  }
}
