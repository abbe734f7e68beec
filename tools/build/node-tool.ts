import { execFile } from 'node:child_process';
import { promisify } from 'node:util';

/** Runs a dependency's script with this Node, which works on every platform without a shell. */
export async function nodeTool(script: string, args: string[], env: Record<string, string> = {}): Promise<void> {
  await promisify(execFile)(process.execPath, [`node_modules/${script}`, ...args], { env: { ...process.env, ...env } });
}
