/** How closely each engine repeats itself. A GPU adds in no fixed order. */
export const REPEATABILITY = { cpu: 0, cuda: 1e-3 };

const isObject = (value: unknown): value is Partial<Record<string, unknown>> =>
  typeof value === 'object' && value !== null;

/** One line for each place where two JSON values differ. `tolerance` is relative, for numbers above 1. */
export function differencesBetween(first: unknown, second: unknown, tolerance = 0, path = ''): string[] {
  if (isObject(first) && isObject(second)) {
    const keys = new Set([...Object.keys(first), ...Object.keys(second)]);
    return [...keys].flatMap((key) =>
      differencesBetween(first[key], second[key], tolerance, path ? `${path}.${key}` : key),
    );
  }
  const areClose =
    typeof first === 'number' &&
    typeof second === 'number' &&
    Math.abs(first - second) <= tolerance * Math.max(1, Math.abs(first));
  return first === second || areClose
    ? []
    : [`${path || 'the decision'}: ${JSON.stringify(first)} became ${JSON.stringify(second)}`];
}
