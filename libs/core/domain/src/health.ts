import { z } from 'zod';
import { STAGES } from './run';

export const checkSchema = z.object({
  name: z.string(),
  status: z.enum(['ok', 'warning', 'failed']),
  detail: z.string().describe('What was found, and what to do about it'),
});
export type Check = z.infer<typeof checkSchema>;

export const queueSchema = z.object({
  stage: z.enum(STAGES),
  waiting: z.int(),
  active: z.int().describe('Tasks in the hands of a live worker'),
  waitSeconds: z.number().describe('Of the task that has waited longest'),
  workers: z.array(z.object({ id: z.string(), device: z.string().nullable() })),
});
export type QueueView = z.infer<typeof queueSchema>;

export const taskSchema = z.object({
  run: z.uuid(),
  kind: z.string(),
  strategy: z.string().nullable(),
  stage: z.enum(STAGES),
  index: z.int(),
  attempts: z.int(),
  progress: z.number(),
  worker: z.string().nullable().describe('Null while it waits'),
});
export type TaskView = z.infer<typeof taskSchema>;

export const queueBoardSchema = z.object({
  queues: z.array(queueSchema),
  tasks: z.array(taskSchema).describe('At most 100 open ones: the active first, then the oldest'),
});
export type QueueBoard = z.infer<typeof queueBoardSchema>;
