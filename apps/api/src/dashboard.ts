import { packagePath } from '@leadline/runtime';
import type { NestExpressApplication } from '@nestjs/platform-express';
import type { NextFunction, Request, Response } from 'express';

/** The dashboard's files hold no data, so they need no key. */
export function serveDashboard(app: NestExpressApplication): void {
  const root = packagePath('dist/dashboard');
  const files = new Set(['/', '/dashboard.js', '/dashboard.css', '/icon.svg']);
  // The files are listed here so that a request to the API never has to look at the disk.
  app.use((request: Request, response: Response, next: NextFunction) => {
    const { method, path } = request;
    if ((method !== 'GET' && method !== 'HEAD') || !files.has(path)) {
      next();
      return;
    }
    const zipped = path === '/dashboard.js' && request.acceptsEncodings('gzip');
    if (zipped) response.type('js').set('Content-Encoding', 'gzip');
    response.vary('Accept-Encoding').sendFile(zipped ? `${path}.gz` : path, { root });
  });
}
