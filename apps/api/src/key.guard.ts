import type { KeyView } from '@leadline/domain';
import type { Operation } from '@leadline/operations';
import { Settings } from '@leadline/runtime';
import {
  createParamDecorator,
  ForbiddenException,
  HttpException,
  HttpStatus,
  Injectable,
  UnauthorizedException,
  type CanActivate,
  type ExecutionContext,
} from '@nestjs/common';
import { Reflector } from '@nestjs/core';
import type { Request, Response } from 'express';
import { RateLimiterMemory, type RateLimiterRes } from 'rate-limiter-flexible';
import { KeyringService } from './keyring.service';

const WINDOW_SECONDS = 10;

type Access = Operation['access'] | 'anyone';

/** Who may call a route. One that does not say is for `admin`, an operator with no scope. */
export const Allow = Reflector.createDecorator<Access>();

/** The key that a request came with. */
export const Caller = createParamDecorator(
  (_: unknown, context) => context.switchToHttp().getResponse<Response>().locals.key as KeyView,
);

@Injectable()
export class KeyGuard implements CanActivate {
  private readonly limiter: RateLimiterMemory;

  constructor(
    private readonly reflector: Reflector,
    private readonly keyring: KeyringService,
    private readonly settings: Settings,
  ) {
    this.limiter = new RateLimiterMemory({
      points: settings.rateLimit * WINDOW_SECONDS,
      duration: WINDOW_SECONDS,
    });
  }

  async canActivate(context: ExecutionContext): Promise<boolean> {
    const allowed =
      this.reflector.getAllAndOverride<Access | undefined>(Allow, [context.getHandler(), context.getClass()]) ??
      'admin';
    const http = context.switchToHttp();
    const [request, response] = [http.getRequest<Request>(), http.getResponse<Response>()];
    const key = allowed === 'anyone' ? undefined : (await this.keyring.valid()).get(this.keyring.bearerHash(request));
    await this.count(key?.id ?? request.socket.remoteAddress ?? '', response);
    if (allowed === 'anyone') return true;

    if (!key) {
      response.setHeader('WWW-Authenticate', 'Bearer');
      throw new UnauthorizedException(
        'Send a valid key as "Authorization: Bearer KEY". `leadline keys create` makes one',
      );
    }
    if (allowed !== 'reader' && key.role !== 'operator') throw new ForbiddenException('This needs an operator key');
    if (allowed === 'admin' && key.strategies)
      throw new ForbiddenException('This needs an operator key that is not limited to some strategies');
    response.locals.key = key;
    return true;
  }

  private async count(caller: string, response: Response): Promise<void> {
    try {
      await this.limiter.consume(caller);
    } catch (refusal) {
      response.setHeader('Retry-After', Math.max(1, Math.ceil((refusal as RateLimiterRes).msBeforeNext / 1000)));
      throw new HttpException(
        `More than ${this.settings.rateLimit * WINDOW_SECONDS} requests in ${WINDOW_SECONDS} seconds (LEADLINE_RATE_LIMIT)`,
        HttpStatus.TOO_MANY_REQUESTS,
      );
    }
  }
}
