import { z } from 'zod';
import type { TargetHandler, TargetKind, TargetScope } from './kind';
import { nextTarget } from './next';
import { rankTarget } from './rank';
import { returnTarget } from './return';
import { settlementTarget } from './settlement';
import { valueTarget } from './value';

/** The schema is made from this list, so a type cannot be allowed without its code. */
const TARGET_KINDS = {
  value: valueTarget,
  return: returnTarget,
  next: nextTarget,
  rank: rankTarget,
  settlement: settlementTarget,
};

type KindSchema = (typeof TARGET_KINDS)[keyof typeof TARGET_KINDS]['schema'];

export const targetSchema = z.discriminatedUnion(
  'type',
  Object.values(TARGET_KINDS).map(({ schema }) => schema) as [KindSchema, ...KindSchema[]],
);
export type Target = z.infer<typeof targetSchema>;

export const targetOrNameSchema = z
  .union([z.string(), targetSchema])
  .describe('The name of one of `targets`, or a target written in place');

export function targetKind({ type }: Target): TargetKind<z.ZodType<Target>> {
  return TARGET_KINDS[type];
}

export function createTarget(target: Target, scope: TargetScope): TargetHandler {
  return targetKind(target).create(target, scope);
}

export function isPerAssetTarget(target: Target): boolean {
  return targetKind(target).fewestAssets !== undefined;
}

/** The features and series that a target reads. */
export function targetColumns(target: Target | undefined): string[] {
  return target ? Object.values(targetKind(target).columns(target)) : [];
}
