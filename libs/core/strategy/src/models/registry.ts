import { z } from 'zod';
import type { ModelKind } from './kind';
import { linearModel } from './linear';
import { meanModel } from './mean';
import type { CommonSettings } from './model';
import { networkModel } from './network';
import { regimeModel } from './regime';

/** The schema is made from this list, so a type cannot be allowed without its code. */
const MODEL_KINDS = {
  regime: regimeModel,
  network: networkModel,
  linear: linearModel,
  mean: meanModel,
};

export type ModelKindName = keyof typeof MODEL_KINDS;
type KindSchema = (typeof MODEL_KINDS)[ModelKindName]['schema'];

export const modelSchema = z.discriminatedUnion(
  'type',
  Object.values(MODEL_KINDS).map(({ schema }) => schema) as [KindSchema, ...KindSchema[]],
);
export type ModelSettings = z.infer<typeof modelSchema>;

/** One kind may serve several types, as the three bodies of a network show. */
const KIND_OF_TYPE = Object.fromEntries(
  Object.entries(MODEL_KINDS).flatMap(([name, { schema }]) => {
    const { type } = schema.shape;
    return ('options' in type ? type.options : [type.value]).map((each) => [each, name as ModelKindName]);
  }),
);

export function modelKindName({ type }: CommonSettings): ModelKindName {
  return KIND_OF_TYPE[type];
}

export function modelKind(settings: CommonSettings): ModelKind {
  return MODEL_KINDS[modelKindName(settings)];
}
