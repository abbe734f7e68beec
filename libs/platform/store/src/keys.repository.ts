import { createHash, randomBytes } from 'node:crypto';
import { NotFound, type KeyView, type NewKey, type Role } from '@leadline/domain';
import type { Changes } from './changes';
import type { Database } from './database';
import type { ApiKey } from './generated/client';

/** The keys that a server makes for itself. */
export const SERVER_KEYS = {
  local: { role: 'operator', label: 'commands on this machine' },
  'sign-in': { role: 'reader', label: 'the link that the server printed' },
} satisfies Record<string, NewKey>;

/** A key has 256 random bits, so a fast hash is safe. */
export const hashOfKey = (key: string): string => createHash('sha256').update(key).digest('hex');

function toKeyView({ id, role, label, strategies, createdAt, revokedAt }: ApiKey): KeyView {
  return {
    id,
    role: role as Role,
    label,
    strategies: strategies.length > 0 ? strategies : null,
    createdAt: createdAt.toISOString(),
    revokedAt: revokedAt?.toISOString() ?? null,
  };
}

export class KeysRepository {
  constructor(
    private readonly database: Database,
    private readonly changes: Changes,
  ) {}

  async create(
    { role, label = '', strategies = [] }: NewKey,
    id = randomBytes(6).toString('hex'),
  ): Promise<KeyView & { key: string }> {
    const key = `ll_${id}_${randomBytes(32).toString('base64url')}`;
    const data = { id, hash: hashOfKey(key), role, label, strategies, createdAt: new Date(), revokedAt: null };
    const row = await this.database.apiKey.upsert({ where: { id }, create: data, update: data });
    await this.changes.announce('keys');
    return { key, ...toKeyView(row) };
  }

  /** Each start of a server ends the key that the one before made. */
  async renew(id: keyof typeof SERVER_KEYS): Promise<string> {
    return (await this.create(SERVER_KEYS[id], id)).key;
  }

  /** The keys that are not revoked, by their hashes. */
  async valid(): Promise<Map<string, KeyView>> {
    const rows = await this.database.apiKey.findMany({ where: { revokedAt: null } });
    return new Map(rows.map((row) => [row.hash, toKeyView(row)]));
  }

  async list(): Promise<KeyView[]> {
    return (await this.database.apiKey.findMany({ orderBy: { createdAt: 'asc' } })).map(toKeyView);
  }

  async revoke(id: string): Promise<KeyView> {
    await this.database.apiKey.updateMany({ where: { id, revokedAt: null }, data: { revokedAt: new Date() } });
    const row = await this.database.apiKey.findUnique({ where: { id } });
    if (!row) throw new NotFound(`There is no key with the id ${id}`);
    await this.changes.announce('keys');
    return toKeyView(row);
  }
}
