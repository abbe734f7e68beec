import { expect, it } from 'vitest';
import { createLogger } from './logger';

it('logs a URL without its path, which may hold a token', () => {
  const lines: string[] = [];
  const logger = createLogger('info', { write: (line) => void lines.push(line) });
  const err = new Error('"https://user:t0ken@feeds.test:8443/t0ken/a.csv?k=t0ken" answered 404');
  logger.warn({ err, source: 'http://feeds.test?t0ken' }, 'serving on http://localhost:4000');
  expect(lines[0]).not.toContain('t0ken');
  expect(JSON.parse(lines[0])).toMatchObject({
    err: { message: '"https://feeds.test:8443/..." answered 404' },
    source: 'http://feeds.test/...',
    msg: 'serving on http://localhost:4000',
  });
});
