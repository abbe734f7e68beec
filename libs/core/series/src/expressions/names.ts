import {
  CROSS_FUNCTIONS,
  FUNCTIONS,
  OPERATORS,
  UNARY_OPERATORS,
  type CrossFunction,
  type Signature,
} from './functions';

const NAMES = new Map<Signature | CrossFunction, string>(
  [...FUNCTIONS, ...OPERATORS, ...UNARY_OPERATORS, ...CROSS_FUNCTIONS].map(([name, meaning]) => [meaning, name]),
);

/** The name or operator that a parsed call was written with. */
export function nameOfFunction(meaning: Signature | CrossFunction): string | undefined {
  return NAMES.get(meaning);
}
