import { packagePath } from '@leadline/runtime';
import type { NestExpressApplication } from '@nestjs/platform-express';
import type { NextFunction, Request, Response } from 'express';

/** Its files hold no data, so they need no key. */
export function serveDashboard(app: NestExpressApplication): void {
  const root = packagePath('dist/dashboard');
  const files = new Set(['/', '/dashboard.js', '/dashboard.css', '/icon.svg']);
  // Naming them spares every request to the API a look at the disk.
  app.use(({ method, path }: Request, response: Response, next: NextFunction) => {
    if ((method === 'GET' || method === 'HEAD') && files.has(path)) response.sendFile(path, { root });
    else next();
  });
}
