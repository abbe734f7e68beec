import type { StreamEvent } from '@leadline/domain';
import { OperationsClient } from './operations-client';
import { streamEvents, type StreamOptions } from './stream';
import { Transport, type ClientOptions } from './transport';

/** Leadline's HTTP API, for Node and for browsers. A reply other than 2xx is thrown as a `LeadlineError`. */
export class LeadlineClient extends OperationsClient {
  private readonly http: Transport;

  constructor(options: ClientOptions) {
    const http = new Transport(options);
    super((call) => http.call(call));
    this.http = http;
  }

  stream(options: StreamOptions = {}): AsyncGenerator<StreamEvent> {
    return streamEvents(this.http, options);
  }
}
