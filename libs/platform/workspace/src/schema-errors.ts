import { didYouMean } from '@leadline/domain';
import { z } from 'zod';

type JsonSchema = z.core.JSONSchema.BaseSchema;

export interface Problem {
  path: PropertyKey[];
  message: string;
}

/** Words that people bring from elsewhere, and ours for the same thing. One is offered only where it is allowed. */
const SYNONYMS = new Map(
  Object.entries({
    linear: ['ridge', 'logit', 'logistic', 'ols', 'regression'],
    regime: ['hmm'],
    perceptron: ['network', 'mlp'],
    mean: ['average', 'blend', 'ensemble'],
    estimate: ['number', 'value'],
    logChange: ['log', 'logdiff'],
    change: ['diff'],
    ahead: ['horizon', 'lead'],
    horizon: ['ahead'],
    l2: ['alpha', 'lambda', 'penalty'],
    inputs: ['features', 'models', 'of'],
    from: ['model', 'rule', 'expression'],
  }).flatMap(([ours, theirs]) => theirs.map((word) => [word, ours])),
);

function suggest(word: string, known: string[]): string {
  const synonym = SYNONYMS.get(word);
  return synonym !== undefined && known.includes(synonym) ? ` Did you mean "${synonym}"?` : didYouMean(word, known);
}

/** Puts a schema's complaints about a file's value into words that say what to write. */
export function explainIssues(issues: z.core.$ZodIssue[], schema: z.ZodType, value: unknown): Problem[] {
  const root = z.toJSONSchema(schema, { io: 'input', unrepresentable: 'any' });
  // A misspelt key also makes the right one missing, and the misspelling is the thing to read first.
  return issues
    .flatMap(narrowUnion)
    .sort((a, b) => Number(b.code === 'unrecognized_keys') - Number(a.code === 'unrecognized_keys'))
    .flatMap((issue) => explain(issue, schemasAt(root, issue.path, value)));
}

/** Where a value has the shape of only one of several forms, what is wrong with it is what that form says. */
function narrowUnion(issue: z.core.$ZodIssue): z.core.$ZodIssue[] {
  if (issue.code !== 'invalid_union') return [issue];
  const isOtherShape = (each: z.core.$ZodIssue): boolean =>
    each.path.length === 0 &&
    (each.code === 'invalid_type' || (each.code === 'invalid_union' && each.errors.flat().every(isOtherShape)));
  const meant = issue.errors.filter((issues) => !issues.some(isOtherShape));
  if (meant.length !== 1) return [issue];
  return meant[0].flatMap((each) => narrowUnion({ ...each, path: [...issue.path, ...each.path] }));
}

function explain(issue: z.core.$ZodIssue, schemas: JsonSchema[]): Problem[] {
  const { path, input } = issue;
  if (issue.code === 'unrecognized_keys') {
    const known = [...new Set(schemas.flatMap(({ properties }) => Object.keys(properties ?? {})))];
    return issue.keys.map((key) => ({
      path: [...path, key],
      message: `unknown key.${suggest(key, known) || ` The keys here are: ${known.filter((each) => each !== key).join(', ')}`}`,
    }));
  }
  const choices = schemas.flatMap((schema) => schema.enum ?? schema.const ?? []).map(String);
  const given =
    issue.code === 'invalid_union' && issue.discriminator
      ? (input as Record<string, unknown>)[issue.discriminator]
      : input;
  const expected = choices.length > 0 ? `Choose from: ${choices.join(', ')}` : undefined;
  // A schema may have its own words for a mistake, such as the line to add.
  const advice = issue.message.startsWith('Invalid ')
    ? ''
    : issue.message.replace(/^./, (first) => first.toUpperCase());
  if (given === undefined) return [{ path, message: `this key is required. ${expected ?? advice}`.trim() }];
  if (expected && typeof given === 'string' && !choices.includes(given))
    return [
      {
        path,
        message: `"${given}" is not allowed.${advice ? ` ${advice}` : suggest(given, choices) || ` ${expected}`}`,
      },
    ];
  if (issue.code === 'invalid_key') return issue.issues.map(({ message }) => ({ path, message }));
  return [{ path, message: describe(issue) }];
}

function describe(issue: z.core.$ZodIssue): string {
  if (issue.code !== 'invalid_union' || issue.errors.length === 0) return issue.message.replace(/^Invalid input: /, '');
  return issue.errors.map(([first]) => describe(first)).join('; or ');
}

/** The JSON schemas that could describe what is at a path in the value, with unions spelled out. */
function schemasAt(
  schema: z.core.JSONSchema._JSONSchema | z.core.JSONSchema._JSONSchema[] | undefined,
  path: PropertyKey[],
  value: unknown,
): JsonSchema[] {
  if (typeof schema !== 'object' || Array.isArray(schema)) return [];
  const entry = (key: PropertyKey): unknown =>
    (value as Partial<Record<PropertyKey, unknown>> | null | undefined)?.[key];
  const alternatives = schema.oneOf ?? schema.anyOf;
  if (alternatives) {
    // Only the keys of the type that the file chose are offered, or the key that was typed might be.
    const chosen = alternatives.filter(({ properties = {}, required = [] }) =>
      required.some((key) => {
        const choice = properties[key];
        return typeof choice === 'object' && (choice.enum ?? [choice.const ?? NaN]).includes(entry(key) as string);
      }),
    );
    return (chosen.length > 0 ? chosen : alternatives).flatMap((alternative) => schemasAt(alternative, path, value));
  }
  if (path.length === 0) return [schema];
  const [key, ...rest] = path;
  const inner =
    typeof key === 'number' ? schema.items : (schema.properties?.[String(key)] ?? schema.additionalProperties);
  return schemasAt(inner, rest, entry(key));
}
