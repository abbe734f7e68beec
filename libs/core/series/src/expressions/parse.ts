import { didYouMean, errorMessage, Refusal } from '@leadline/domain';
import jsep from 'jsep';
import {
  CROSS_FUNCTIONS,
  FUNCTIONS,
  OPERATORS,
  UNARY_OPERATORS,
  type CrossFunction,
  type Signature,
} from './functions';

export type Expression =
  | { kind: 'number'; value: number }
  | { kind: 'name'; name: string }
  | { kind: 'call'; signature: Signature; operands: Expression[]; count: number }
  | { kind: 'cross'; apply: CrossFunction; operand: Expression };

const MAX_DEPTH = 100;
const MAX_COUNT = 10_000;
const QUOTING = `Quote a series whose name has spaces, dots or signs. Where it stands alone, YAML needs both kinds: '"Adj Close"'`;

export interface ParseOptions {
  /** The names that may be followed by a dot and one of their outputs, without quotes. */
  owners?: string[];
  allowConstant?: boolean;
}

/** The name of a strategy's series. YAML takes the quotes off an expression that is nothing but a quoted name. */
const DOTTED_NAME = /^[A-Za-z]\w*(-\w+)+\.[A-Za-z_]\w*$/;

/** Reads an expression into a tree of known functions. Nothing in it is ever run as code. */
export function parseExpression(text: string, { owners = [], allowConstant = false }: ParseOptions = {}): Expression {
  if (DOTTED_NAME.test(text) && !owners.some((owner) => text.includes(`-${owner}.`)))
    return { kind: 'name', name: text };
  const expression = convert(parseText(text), owners, 0);
  if (!allowConstant && namesIn(expression).length === 0) throw new Refusal('the expression reads no series');
  return expression;
}

/** The series and features that an expression reads. */
export function namesIn(expression: Expression): string[] {
  if (expression.kind === 'number') return [];
  if (expression.kind === 'name') return [expression.name];
  return expression.kind === 'cross' ? namesIn(expression.operand) : expression.operands.flatMap(namesIn);
}

function parseText(text: string): jsep.Expression {
  try {
    return jsep(text);
  } catch (error) {
    throw new Refusal(
      error instanceof RangeError
        ? `the expression is nested more than ${MAX_DEPTH} deep`
        : `${errorMessage(error)}. ${QUOTING}`,
    );
  }
}

function convert(tree: jsep.Expression, owners: string[], depth: number): Expression {
  if (depth > MAX_DEPTH) throw new Refusal(`the expression is nested more than ${MAX_DEPTH} deep`);
  const node = tree as jsep.CoreExpression;
  const convertAll = (...children: jsep.Expression[]): Expression[] =>
    children.map((child) => convert(child, owners, depth + 1));
  switch (node.type) {
    case 'Identifier':
      return { kind: 'name', name: node.name };
    case 'MemberExpression': {
      const [owner, output] = [node.object, node.property] as jsep.CoreExpression[];
      if (node.computed || owner.type !== 'Identifier' || output.type !== 'Identifier') break;
      if (!owners.includes(owner.name)) {
        const hint = didYouMean(owner.name, owners);
        if (hint) throw new Refusal(`there is no model "${owner.name}".${hint}`);
        break;
      }
      return { kind: 'name', name: `${owner.name}.${output.name}` };
    }
    case 'Literal':
      if (typeof node.value === 'string') return { kind: 'name', name: node.value };
      if (typeof node.value === 'number') return { kind: 'number', value: node.value };
      throw new Refusal(`${node.raw} is not a value here; write 1 or 0`);
    case 'UnaryExpression': {
      const [operand] = convertAll(node.argument);
      if (node.operator === '-' && operand.kind === 'number') return { kind: 'number', value: -operand.value };
      return operation(UNARY_OPERATORS, node.operator, [operand]);
    }
    case 'BinaryExpression':
      return operation(OPERATORS, node.operator, convertAll(node.left, node.right));
    case 'ConditionalExpression':
      return call('where', convertAll(node.test, node.consequent, node.alternate));
    case 'CallExpression':
      if (node.callee.type !== 'Identifier') break;
      return call((node.callee as jsep.Identifier).name, convertAll(...node.arguments));
    default:
  }
  throw new Refusal(`expected one expression, such as logdiff(INDPRO, 3). ${QUOTING}`);
}

function operation(operators: ReadonlyMap<string, Signature>, operator: string, operands: Expression[]): Expression {
  const signature = operators.get(operator);
  if (!signature) throw new Refusal(`unknown operator ${operator}${operator === '^' ? '; a power is written **' : ''}`);
  return { kind: 'call', signature, operands, count: 0 };
}

function call(name: string, operands: Expression[]): Expression {
  const apply = CROSS_FUNCTIONS.get(name);
  if (apply) {
    if (operands.length !== 1) throw new Refusal(`write it as ${name}(x)`);
    return { kind: 'cross', apply, operand: operands[0] };
  }
  const signature = FUNCTIONS.get(name);
  if (!signature) {
    const hint =
      name === 'lead'
        ? ' No function reads later periods.'
        : didYouMean(name, [...FUNCTIONS.keys(), ...CROSS_FUNCTIONS.keys()]);
    throw new Refusal(`unknown function "${name}".${hint}`);
  }
  const misuse = new Refusal(`write it as ${name}(${signature.usage})`);
  if (signature.takes === 'cells') {
    if (operands.length < signature.operands[0] || operands.length > signature.operands[1]) throw misuse;
    return { kind: 'call', signature, operands, count: 0 };
  }
  const [column, count = { kind: 'number', value: signature.defaultCount ?? NaN }] = operands;
  if (operands.length === 0 || operands.length > (signature.usage === 'x' ? 1 : 2) || namesIn(column).length === 0)
    throw misuse;
  if (count.kind !== 'number' || Number.isNaN(count.value)) throw misuse;
  if (count.value < 0) throw new Refusal(`${name}(x, ${count.value}) would read the future`);
  if (!Number.isInteger(count.value) || count.value < 1 || count.value > MAX_COUNT) {
    throw new Refusal(`${name} takes a whole number of periods from 1 to ${MAX_COUNT}`);
  }
  return { kind: 'call', signature, operands: [column], count: count.value };
}
