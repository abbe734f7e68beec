import { readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { Readable } from 'node:stream';
import { buffer } from 'node:stream/consumers';
import { gunzipSync } from 'node:zlib';
import { lacks, POSTGRES, startPostgres, TestWorkspace } from '@leadline/testing';
import { afterAll, beforeAll, describe, expect, it, onTestFinished, vi } from 'vitest';
import { SecretKeys } from './secret-keys';
import { Store } from './store';

const [FIRST, SECOND] = ['1', '2'].map((digit) => digit.repeat(32));
const URL = 'https://oms.test/t0ken?k=t0ken';

it('makes a private key file when one is first needed, and ties each value to its place', () => {
  const home = new TestWorkspace();
  onTestFinished(() => home.remove());
  const file = join(home.folder, 'leadline/secret.key');
  const stored = new SecretKeys(undefined, file).encrypt('text', 'here');
  expect(statSync(file).mode & 0o777).toBe(0o600);
  expect(new SecretKeys(readFileSync(file, 'utf8')).decrypt(stored, 'here')).toBe('text');
  expect(new SecretKeys(undefined, file).decrypt(stored, 'there')).toBeUndefined();
  expect(() => new SecretKeys(undefined).encrypt('text', 'here')).toThrow('LEADLINE_SECRET_KEY');
  expect(() => new SecretKeys('short')).toThrow('32 characters');
});

describe.skipIf(lacks(POSTGRES))('stored webhooks', () => {
  let server;
  beforeAll(async () => void (server = await startPostgres()));
  afterAll(() => server.stop());

  async function open(database: string, key: string, from?: Store) {
    await from?.database.$executeRawUnsafe(`create database ${database}`);
    vi.stubEnv('LEADLINE_SECRET_KEY', key);
    const store = await Store.cluster(server.url.replace(/postgres$/, database)).finally(() => vi.unstubAllEnvs());
    onTestFinished(() => store.close());
    return store;
  }
  const receiverOf = async (store: Store, id: string) => (await store.deliveries.take(id))?.receiver;

  it('are in no backup in the clear, and work again wherever their key is given', async () => {
    const store = await open('first', FIRST, await open('postgres', FIRST));
    const { id, secret: old } = await store.webhooks.add({ url: URL });
    const { secret } = await store.webhooks.rotate(id, 1);
    await store.signals.pause('odds', 'to have a delivery');
    const backup = await buffer(store.backups.create());
    expect(gunzipSync(backup).toString()).not.toMatch(/oms\.test|t0ken|whsec_/);

    const keyless = await open('restored', SECOND, store);
    await keyless.backups.restore(Readable.from([backup]), { takeOver: true });
    expect(await keyless.webhooks.keyFaults()).toEqual({ unencrypted: [], unreadable: [id] });
    expect(await receiverOf(keyless, id)).toBeUndefined();
    await expect(keyless.webhooks.rotate(id, 0)).rejects.toThrow('LEADLINE_SECRET_KEY');

    // One start with both keys brings everything under the new one.
    await open('restored', `${SECOND},${FIRST}`);
    expect(await receiverOf(keyless, id)).toEqual({ url: URL, secrets: [secret, old] });
  });

  it('are sent nothing by a restored copy that has their key, until they are enabled', async () => {
    const store = await open('original', FIRST, await open('postgres', FIRST));
    const { id, secret } = await store.webhooks.add({ url: URL });
    await store.signals.pause('odds', 'to have a delivery');

    const rehearsal = await open('rehearsal', FIRST, store);
    await rehearsal.backups.restore(store.backups.create());
    await rehearsal.signals.resume('odds');
    expect(await receiverOf(rehearsal, id)).toBeUndefined();
    expect((await rehearsal.webhooks.log(id, { status: 'pending' })).deliveries).toHaveLength(2);

    await rehearsal.webhooks.enable(id);
    expect(await receiverOf(rehearsal, id)).toEqual({ url: URL, secrets: [secret] });
  });

  it('are encrypted as a store or a backup from before encryption is opened', async () => {
    const store = await open('older', FIRST, await open('postgres', FIRST));
    const { id } = await store.webhooks.add({ url: URL });
    await store.database.webhook.updateMany({ data: { url: URL, secret: 'whsec_old' } });
    await store.signals.pause('odds', 'to have a delivery');
    expect((await store.webhooks.keyFaults()).unencrypted).toEqual([id]);

    const restored = await open('from_older', FIRST, store);
    await restored.backups.restore(store.backups.create(), { takeOver: true });
    for (const opened of [restored, await open('older', FIRST)]) {
      expect(JSON.stringify(await opened.database.webhook.findMany())).not.toMatch(/t0ken|whsec_/);
      expect(await receiverOf(opened, id)).toEqual({ url: URL, secrets: ['whsec_old'] });
    }
  });
});
