import { resolve } from 'node:path';
import type { FeedContext } from '@leadline/feeds';
import type { Command } from 'commander';
import { workspaceOf } from '../options';

/** A feed as if it had never been loaded. */
export function freshContext(name: string, command: Command): FeedContext {
  return { name, workspace: resolve(workspaceOf(command)), env: process.env, cursors: {}, trusted: true };
}
