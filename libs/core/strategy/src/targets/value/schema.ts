import { z } from 'zod';

export const valueTargetSchema = z
  .strictObject({
    type: z.literal('value'),
    of: z.string().describe('A feature or a series'),
    ahead: z
      .int()
      .min(-1000)
      .max(1000)
      .default(1)
      .describe('Its periods after the one that holds the decision date. For daily data, observations'),
    over: z.int().min(1).max(1000).optional().describe('Summarise so many periods, which end at that one'),
    take: z.enum(['mean', 'sum', 'min', 'max']).optional().describe('How `over` summarises. By default, the mean'),
    learn: z
      .enum(['level', 'change', 'logChange'])
      .default('level')
      .describe('What a model learns. A change is from the last known value, and the output is always the level'),
  })
  .refine(({ over, take }) => take === undefined || over !== undefined, {
    path: ['take'],
    error: 'add the number of periods to summarise, such as over: 3',
  });
export type ValueTarget = z.infer<typeof valueTargetSchema>;
