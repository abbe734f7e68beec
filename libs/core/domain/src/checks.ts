import { z } from 'zod';
import { durationSchema } from './scalars';

const off = z.literal(false);

export const checksSchema = z.strictObject({
  range: z
    .strictObject({ min: z.number().optional(), max: z.number().optional() })
    .refine(({ min = -Infinity, max = Infinity }) => min <= max, { error: 'min is above max' })
    .optional()
    .describe('The least and the greatest believable value'),
  jump: z
    .union([off, z.strictObject({ percent: z.number().min(0).optional(), times: z.number().min(0).optional() })])
    .optional()
    .describe(
      'Suspect a step of over `percent` (50) that is also over `times` (10) the largest so far, and, unless either is raised, slips, splits and splices',
    ),
  unit: z
    .union([off, z.number().gt(1)])
    .optional()
    .describe('Suspect values that all grew or shrank by this factor (80)'),
  frequency: z.boolean().optional().describe('Suspect a change of frequency (true)'),
  future: z.boolean().optional().describe('Suspect a value for a period that has not begun (true)'),
  olderCopy: z
    .boolean()
    .optional()
    .describe('Suspect a source that ends sooner than before, and changes values (true)'),
  renamed: z.boolean().optional().describe('Suspect a new series that continues one which has stopped coming (true)'),
  lostHistory: z
    .union([off, z.number().min(0).max(100)])
    .optional()
    .describe('Suspect a vintage that drops over this percentage of the periods (50)'),
  maxAge: z
    .union([off, durationSchema])
    .optional()
    .describe('Suspect a vintage whose newest period ended longer than this before its release (no limit)'),
});
export type Checks = z.infer<typeof checksSchema>;
