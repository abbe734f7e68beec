import * as computations from './computations';

export default function run({ name, args }: { name: keyof typeof computations; args: unknown[] }): unknown {
  return (computations[name] as (...args: unknown[]) => unknown)(...args);
}
