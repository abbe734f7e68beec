import { Refusal } from '@leadline/domain';
import { PayloadTooLargeException } from '@nestjs/common';
import type { Request } from 'express';

/** A file sent as a request's body. A route reads it once the key has been checked. */
export async function rawBody(request: Request, limitBytes: number, tooLarge: string): Promise<Buffer> {
  if (request.is('multipart'))
    throw new Refusal('Send the file itself as the body, as `curl --data-binary @FILE` does');
  const refuseAbove = (bytes: number): void => {
    if (bytes > limitBytes) throw new PayloadTooLargeException(tooLarge);
  };
  refuseAbove(Number(request.headers['content-length']));
  const chunks: Buffer[] = [];
  let size = 0;
  for await (const chunk of request.iterator({ destroyOnReturn: false }) as AsyncIterable<Buffer>) {
    refuseAbove((size += chunk.length));
    chunks.push(chunk);
  }
  if (size === 0) throw new Refusal('The body is empty');
  return Buffer.concat(chunks);
}
