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

/** Looking after a store as a whole. Every change goes into the audit log. */
export interface Upkeep {
  /** Takes a zip file of `feeds/`, `strategies/` and `data/`. */
  apply(archive: Uint8Array, dryRun?: boolean): Promise<Application>;
}
