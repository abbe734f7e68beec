import { z } from 'zod';
import { allocationSignalSchema } from './allocation/schema';
import { estimateSignalSchema } from './estimate/schema';
import { forecastSignalSchema } from './forecast/schema';
import { holdingsSignalSchema } from './holdings/schema';
import { positionSignalSchema } from './position/schema';
import { rankingSignalSchema } from './ranking/schema';
import { regimeSignalSchema } from './regime/schema';

export const signalRuleSchema = z.discriminatedUnion('type', [
  regimeSignalSchema,
  forecastSignalSchema,
  estimateSignalSchema,
  allocationSignalSchema,
  positionSignalSchema,
  rankingSignalSchema,
  holdingsSignalSchema,
]);
export type SignalRule = z.infer<typeof signalRuleSchema>;
export type SignalSettings<Type extends SignalRule['type']> = Extract<SignalRule, { type: Type }>;
