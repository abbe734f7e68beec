import { createReadStream, createWriteStream, existsSync } from 'node:fs';
import { open, rename, rm, stat } from 'node:fs/promises';
import { resolve } from 'node:path';
import { Writable } from 'node:stream';
import { pipeline } from 'node:stream/promises';
import { createGunzip } from 'node:zlib';
import type { OperationsClient } from '@leadline/client';
import { errorMessage, Refusal } from '@leadline/domain';
import type { Command } from 'commander';
import { print, say } from '../output';
import { withClient, withSession } from '../with-session';

const brokeOff = (error: unknown): never => {
  throw new Refusal(`The backup was not finished: ${errorMessage(error)}`);
};

/** The file appears only once it is on disk and reads back whole. It holds licensed data, so it is private. */
async function save(client: OperationsClient, file: string): Promise<void> {
  const partial = `${file}.${process.pid}.partial`;
  const backup = await client.upkeep.backup();
  try {
    await pipeline(backup, createWriteStream(partial, { mode: 0o600, flags: 'wx', flush: true }));
    await pipeline(createReadStream(partial), createGunzip(), new Writable({ write: (_, __, done) => done() }));
    await rename(partial, file);
  } catch (error) {
    await rm(partial, { force: true });
    brokeOff(error);
  }
}

export function backup(program: Command): void {
  program
    .command('backup')
    .description('copy all that the store holds into one file')
    .argument('<file>', 'a new file, or - for standard output')
    .action(async (name: string, _: object, command: Command) => {
      if (name === '-') {
        if (process.stdout.isTTY) throw new Refusal('A backup is not text. Send it to a file or a pipe');
        return withClient(command, async ({ upkeep }) =>
          pipeline(await upkeep.backup(), process.stdout, { end: false }).catch(brokeOff),
        );
      }
      const file = resolve(name);
      if (existsSync(file)) throw new Refusal(`${name} exists already. Choose a new name`);
      await withClient(command, (client) => save(client, file));
      const { size: bytes } = await stat(file);
      print(command, { file, bytes }, () => `Wrote ${file} (${(bytes / 2 ** 20).toFixed(1)} MB).`);
    });

  program
    .command('restore')
    .description('load a backup into an empty store, local or a cluster’s')
    .argument('<file>', 'a backup, or - for standard input')
    .option('--take-over', 'go on sending to its webhooks, since the store that was backed up no longer does')
    .action(async (name: string, { takeOver }: { takeOver?: boolean }, command: Command) => {
      const input = name === '-' ? process.stdin : (await open(name)).createReadStream();
      const restoration = await withSession(command, async ({ platform }) => {
        if (!platform)
          throw new Refusal(
            'A restore needs the store itself, since an empty one has no key. Stop `leadline serve`, or set LEADLINE_DATABASE_URL and LEADLINE_REDIS_URL in place of --server',
          );
        const { accountCaller, checkWebhookKeys, restoreBackup } = await import('@leadline/operations');
        const restored = await restoreBackup({ store: platform.store, caller: accountCaller() }, input, takeOver);
        for (const { detail } of await checkWebhookKeys(platform.store)) say(`warning: ${detail}`);
        for (const { id, url, disabled } of await platform.store.webhooks.list())
          if (disabled) say(`warning: the webhook to ${url} is disabled. \`leadline webhooks enable ${id}\` starts it`);
        return restored;
      }).finally(() => input.destroy());
      print(command, restoration, () => `Restored ${restoration.rows} rows, as they were at ${restoration.createdAt}.`);
    });
}
