import * as operations from './operations';

export default function run({ name, args }: { name: keyof typeof operations; args: unknown[] }): unknown {
  return (operations[name] as (...args: unknown[]) => unknown)(...args);
}
