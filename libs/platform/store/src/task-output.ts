import { gunzipSync, gzipSync } from 'node:zlib';

/** A field that is longer than this as JSON is compressed. Scores are far shorter, so queries can still read them. */
const MOST_PLAIN_CHARACTERS = 4_000_000;
const PACKED = '$gzip';

/**
 * A task's result as the JSON text to store. It is text because Prisma would otherwise walk through each of a wide
 * backtest's millions of values, and compressed in part because the database would parse them for every list of runs.
 */
export function encodeOutput(output: unknown): string | null {
  if (output === undefined) return null;
  if (!isRecord(output)) return JSON.stringify(output);
  const fields = Object.entries(output).flatMap(([key, value]) => {
    if (value === undefined) return [];
    const text = JSON.stringify(value);
    const isLarge = text.length > MOST_PLAIN_CHARACTERS;
    const stored = isLarge ? JSON.stringify({ [PACKED]: gzipSync(text, { level: 1 }).toString('base64') }) : text;
    return `${JSON.stringify(key)}:${stored}`;
  });
  return `{${fields.join(',')}}`;
}

export function decodeOutput(text: string): unknown {
  const output: unknown = JSON.parse(text);
  if (!isRecord(output)) return output;
  for (const [key, value] of Object.entries(output)) {
    const packed = isRecord(value) ? value[PACKED] : undefined;
    if (typeof packed === 'string') output[key] = JSON.parse(gunzipSync(Buffer.from(packed, 'base64')).toString());
  }
  return output;
}

function isRecord(value: unknown): value is Record<string, unknown> {
  return typeof value === 'object' && value !== null && !Array.isArray(value);
}
