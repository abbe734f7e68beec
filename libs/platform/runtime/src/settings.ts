import { availableParallelism } from 'node:os';
import { resolve } from 'node:path';
import { MAX_KEEP_DAYS, Refusal } from '@leadline/domain';
import { z } from 'zod';
import { clockSchema } from './clock';
import { requireTls } from './transport-security';

const listSchema = (item: z.ZodType<string, string>): z.ZodType<string[]> =>
  z
    .string()
    .transform((text) => text.split(/[\s,]+/).filter(Boolean))
    .pipe(z.array(item))
    .default([]);

const environmentSchema = z.object({
  LEADLINE_DATABASE_URL: z.url({ protocol: /^postgres(ql)?$/, error: 'expected a postgresql:// URL' }).optional(),
  LEADLINE_REDIS_URL: z.url({ protocol: /^rediss?$/, error: 'expected a redis:// or rediss:// URL' }).optional(),
  LEADLINE_ALLOW_PLAINTEXT: z.stringbool().default(false),
  LEADLINE_THREADS: z.coerce.number().int().min(1).max(1024).default(availableParallelism()),
  LEADLINE_LOG_LEVEL: z.enum(['debug', 'info', 'warn', 'error', 'silent']).optional(),
  LEADLINE_CLOCK: clockSchema.optional(),
  LEADLINE_CUDA: z.enum(['gpu', 'cpu']).optional(),
  LEADLINE_LOCK_SECONDS: z.coerce.number().min(0.5).default(30),
  // Longer than a quarter, so that a quarterly strategy finds its models.
  LEADLINE_KEEP_DAYS: z.coerce.number().int().min(1).max(MAX_KEEP_DAYS).default(120),
  LEADLINE_CONNECTORS_DIR: z.string().optional(),
  LEADLINE_RATE_LIMIT: z.coerce.number().int().min(1).default(200),
  LEADLINE_CORS_ORIGINS: listSchema(
    z.string().regex(/^https?:\/\/[^/]+$/, 'expected origins such as https://desk.example.com'),
  ),
  LEADLINE_WEBHOOK_ALLOW: listSchema(
    z.union(
      [z.ipv4(), z.ipv6(), z.cidrv4(), z.cidrv6(), z.hostname().regex(/[a-z]/i)],
      'expected addresses, ranges or host names, such as 10.1.2.3,10.4.0.0/16',
    ),
  ),
});

/** A class, so that Nest can inject the settings by their type. */
export abstract class Settings {
  /** An absolute path. */
  abstract workspace: string;
  /** Absent in local mode. */
  abstract cluster?: { databaseUrl: string; redisUrl: string };
  abstract threads: number;
  abstract logLevel?: string;
  /** The instant to treat as now when choosing decision dates, dating arrivals and judging freshness. */
  abstract clock?: Date;
  /** Serve the CUDA queue: on a GPU, or on a CPU because that is intended. */
  abstract cuda?: 'gpu' | 'cpu';
  abstract lockSeconds: number;
  /** How long finished runs, deliveries and unused cached work are kept. */
  abstract keepDays: number;
  /** The absolute path of the connectors that an applied feed may name. */
  abstract connectors?: string;
  /** Requests a second, for each key. */
  abstract rateLimit: number;
  /** Other sites whose pages may call the API. */
  abstract corsOrigins: string[];
  /** The addresses, ranges and host names that webhooks may reach though they are not public. */
  abstract webhookAllow: string[];
}

export function readSettings(workspace: string, env: NodeJS.ProcessEnv = process.env): Settings {
  const parsed = environmentSchema.safeParse(
    Object.fromEntries(Object.entries(env).filter(([, value]) => value !== '')),
  );
  if (!parsed.success)
    throw new Refusal(parsed.error.issues.map(({ path, message }) => `${path.join('.')}: ${message}`).join('\n'));
  const { LEADLINE_DATABASE_URL: databaseUrl, LEADLINE_REDIS_URL: redisUrl, ...values } = parsed.data;
  if (!databaseUrl !== !redisUrl)
    throw new Refusal(
      'A cluster needs both LEADLINE_DATABASE_URL and LEADLINE_REDIS_URL. Set both, or neither for local mode',
    );
  if (databaseUrl && redisUrl && !values.LEADLINE_ALLOW_PLAINTEXT) requireTls(databaseUrl, redisUrl, env);
  return {
    workspace: resolve(workspace),
    cluster: databaseUrl && redisUrl ? { databaseUrl, redisUrl } : undefined,
    threads: values.LEADLINE_THREADS,
    logLevel: values.LEADLINE_LOG_LEVEL,
    clock: values.LEADLINE_CLOCK,
    cuda: values.LEADLINE_CUDA,
    lockSeconds: values.LEADLINE_LOCK_SECONDS,
    keepDays: values.LEADLINE_KEEP_DAYS,
    connectors: values.LEADLINE_CONNECTORS_DIR && resolve(values.LEADLINE_CONNECTORS_DIR),
    rateLimit: values.LEADLINE_RATE_LIMIT,
    corsOrigins: values.LEADLINE_CORS_ORIGINS,
    webhookAllow: values.LEADLINE_WEBHOOK_ALLOW,
  };
}
