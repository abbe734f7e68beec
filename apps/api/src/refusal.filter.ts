import { NotFound, Refusal } from '@leadline/domain';
import { Forbidden, InvalidRequest, RunFailed, UnreadableUpload } from '@leadline/operations';
import { Catch, HttpStatus, type ArgumentsHost, type ExceptionFilter } from '@nestjs/common';
import type { Response } from 'express';

const STATUSES = [
  [Forbidden, HttpStatus.FORBIDDEN],
  [NotFound, HttpStatus.NOT_FOUND],
  [RunFailed, HttpStatus.CONFLICT],
  [UnreadableUpload, HttpStatus.UNPROCESSABLE_ENTITY],
] as const;

@Catch(Refusal)
export class RefusalFilter implements ExceptionFilter {
  catch(refusal: Refusal, host: ArgumentsHost): void {
    const statusCode = STATUSES.find(([kind]) => refusal instanceof kind)?.[1] ?? HttpStatus.BAD_REQUEST;
    const message = refusal instanceof InvalidRequest ? refusal.problems : refusal.message;
    host.switchToHttp().getResponse<Response>().status(statusCode).json({ statusCode, message });
  }
}
