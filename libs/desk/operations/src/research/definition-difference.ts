import { differencesBetween } from '@leadline/domain';
import type { Strategy } from '@leadline/strategy';
import { Document, visit } from 'yaml';

type Keys = Partial<Record<string, unknown>>;

const isMap = (value: unknown): value is Keys => typeof value === 'object' && value !== null && !Array.isArray(value);

/** `key: value` as YAML, with each list on one line, as strategies are usually written. */
function writeEntry(key: string, value: unknown): string[] {
  if (value === undefined) return [];
  const document = new Document({ [key]: value }, { aliasDuplicateObjects: false });
  visit(document, { Seq: (_, list) => void (list.flow = true) });
  return document.toString({ lineWidth: 0, flowCollectionPadding: false }).trimEnd().split('\n');
}

function listChanges(before: Keys, after: Keys, indent: string): string[] {
  return Object.keys({ ...before, ...after }).flatMap((key) => {
    const [old, now] = [before[key], after[key]];
    if (differencesBetween(old, now).length === 0) return [];
    if (isMap(old) && isMap(now)) return [`  ${indent}${key}:`, ...listChanges(old, now, `${indent}  `)];
    const marked = (mark: string, value: unknown): string[] =>
      writeEntry(key, value).map((line) => `${mark} ${indent}${line}`);
    return [...marked('-', old), ...marked('+', now)];
  });
}

/** The keys that differ, under their parents, as YAML lines marked `-` and `+`. It is empty if only the names differ. */
export function describeDifference(before: Strategy, after: Strategy): string {
  return listChanges({ ...before, name: '' }, { ...after, name: '' }, '').join('\n');
}
