import { z } from 'zod';
import { costBasisPoints } from '../../schema-parts';
import { signalSource } from '../source';

export const rankingSignalSchema = z.strictObject({ type: z.literal('ranking'), ...signalSource, costBasisPoints });
