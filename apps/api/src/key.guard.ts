import type { Role } from '@leadline/domain';
import { Platform } from '@leadline/pipeline';
import {
  ForbiddenException,
  Injectable,
  UnauthorizedException,
  type CanActivate,
  type ExecutionContext,
} from '@nestjs/common';
import { Reflector } from '@nestjs/core';
import type { Request, Response } from 'express';

/** Who may call a route. One that does not say is for operators. */
export const Allow = Reflector.createDecorator<Role | 'anyone'>();

@Injectable()
export class KeyGuard implements CanActivate {
  constructor(
    private readonly reflector: Reflector,
    private readonly platform: Platform,
  ) {}

  async canActivate(context: ExecutionContext): Promise<boolean> {
    const allowed = this.reflector.getAllAndOverride<Role | 'anyone' | undefined>(Allow, [
      context.getHandler(),
      context.getClass(),
    ]);
    if (allowed === 'anyone') return true;

    const http = context.switchToHttp();
    const token = /^Bearer +(\S+)$/i.exec(http.getRequest<Request>().headers.authorization ?? '')?.[1];
    const key = token === undefined ? undefined : await this.platform.store.keys.authenticate(token);
    if (!key) {
      http.getResponse<Response>().setHeader('WWW-Authenticate', 'Bearer');
      throw new UnauthorizedException(
        'Send a valid key as "Authorization: Bearer KEY". `leadline keys create` makes one',
      );
    }
    if (allowed !== 'reader' && key.role !== 'operator') throw new ForbiddenException('This needs an operator key');
    return true;
  }
}
