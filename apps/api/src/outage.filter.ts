import { Logger } from '@leadline/runtime';
import { isOutage } from '@leadline/store';
import { Catch, ServiceUnavailableException, type ArgumentsHost } from '@nestjs/common';
import { BaseExceptionFilter } from '@nestjs/core';
import type { Response } from 'express';

/** Answers 503 while the database is away, so that clients and proxies know to try again. */
@Catch()
export class OutageFilter extends BaseExceptionFilter {
  constructor(private readonly logger: Logger) {
    super();
  }

  override catch(error: unknown, host: ArgumentsHost): void {
    if (!isOutage(error)) return super.catch(error, host);
    this.logger.warn({ err: error }, 'the database did not answer a request');
    const response = host.switchToHttp().getResponse<Response>();
    if (!response.headersSent) response.setHeader('Retry-After', 1);
    super.catch(new ServiceUnavailableException('The database does not answer'), host);
  }
}
