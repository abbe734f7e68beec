import { Refusal } from '@leadline/domain';

const MEGABYTE = 2 ** 20;

export const LIMITS = {
  /** The largest CSV, JSON Lines or Parquet file, after decompression. */
  bytes: 1024 * MEGABYTE,
  /** The largest workbook, JSON document or HTTP reply, each of which is held in memory whole. */
  documentBytes: 128 * MEGABYTE,
  rowBytes: 4 * MEGABYTE,
  /** Real tables shrink by 5 to 30 times. */
  compressionRatio: 250,
  columns: 16_384,
  cells: 50_000_000,
  distinctTexts: 1_000_000,
  series: 100_000,
  tables: 2_000,
  nesting: 32,
};

export function refuseAbove(amount: number, limit: number, what: string): void {
  if (amount > limit) throw new Refusal(`it holds more than ${limit.toLocaleString('en-US')} ${what}, the limit`);
}

export function tooLarge(limit: number, what: string): Refusal {
  return new Refusal(`${what} is larger than ${limit / MEGABYTE} MB, the limit`);
}

export function refuseBytesAbove(bytes: number, limit: number, what: string): void {
  if (bytes > limit) throw tooLarge(limit, what);
}

export function refuseExpansion(packedBytes: number, unpackedBytes: number, limit: number): void {
  refuseBytesAbove(unpackedBytes, limit, 'its decompressed content');
  if (unpackedBytes > Math.max(16 * MEGABYTE, packedBytes * LIMITS.compressionRatio)) {
    throw new Refusal(`it decompresses to more than ${LIMITS.compressionRatio} times its size, the limit`);
  }
}
