import { z } from 'zod';
import { costBasisPoints } from '../../schema-parts';

export const rankingSignalSchema = z.strictObject({ type: z.literal('ranking'), costBasisPoints });
