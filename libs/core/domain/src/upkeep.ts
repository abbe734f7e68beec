import { z } from 'zod';

export const applicationSchema = z
  .object({
    version: z.int().describe('The version in force afterwards; 0 if there is none'),
    applied: z.boolean().describe('False for a dry run, and when nothing differs'),
    changes: z.array(
      z.object({
        path: z.string(),
        change: z.enum(['added', 'changed', 'removed']),
        difference: z.string().optional().describe('The lines that differ, for a changed feed or strategy'),
      }),
    ),
  })
  .meta({ id: 'Application' });
export type Application = z.infer<typeof applicationSchema>;

export const MAX_KEEP_DAYS = 36_500;

export const pruneRequestSchema = z.strictObject({
  keepDays: z.int().min(0).max(MAX_KEEP_DAYS).optional().describe("The server's LEADLINE_KEEP_DAYS by default"),
  dryRun: z.boolean().optional().describe('Count, and remove nothing'),
});
export type PruneRequest = z.infer<typeof pruneRequestSchema>;

export const pruningSchema = z
  .object({
    runs: z.int(),
    tasks: z.int().describe('Of runs that are kept for their signals'),
    deliveries: z.int(),
    artifacts: z.int(),
    workspaces: z.int(),
  })
  .meta({ id: 'Pruning' });
export type Pruning = z.infer<typeof pruningSchema>;
