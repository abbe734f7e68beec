import { createHash, randomBytes } from 'node:crypto';
import { NotFound, type KeyView, type Role } from '@leadline/domain';
import type { Database } from './database';
import type { ApiKey } from './generated/client';

const LOCAL_ID = 'local';

/** A key has 256 random bits, so a fast hash is safe. */
const hashOf = (key: string): string => createHash('sha256').update(key).digest('hex');

function viewOf({ id, role, label, createdAt, revokedAt }: ApiKey): KeyView {
  return {
    id,
    role: role as Role,
    label,
    createdAt: createdAt.toISOString(),
    revokedAt: revokedAt?.toISOString() ?? null,
  };
}

export class KeysRepository {
  constructor(private readonly database: Database) {}

  async create(role: Role, label = '', id = randomBytes(6).toString('hex')): Promise<KeyView & { key: string }> {
    const key = `ll_${id}_${randomBytes(32).toString('base64url')}`;
    return { key, ...viewOf(await this.database.apiKey.create({ data: { id, hash: hashOf(key), role, label } })) };
  }

  /** The key through which local commands reach a running server. Each start ends the one before. */
  async replaceLocalKey(): Promise<string> {
    await this.database.apiKey.deleteMany({ where: { id: LOCAL_ID } });
    return (await this.create('operator', 'commands on this machine', LOCAL_ID)).key;
  }

  async authenticate(key: string): Promise<KeyView | undefined> {
    const row = await this.database.apiKey.findUnique({ where: { hash: hashOf(key), revokedAt: null } });
    return row ? viewOf(row) : undefined;
  }

  async list(): Promise<KeyView[]> {
    return (await this.database.apiKey.findMany({ orderBy: { createdAt: 'asc' } })).map(viewOf);
  }

  async revoke(id: string): Promise<KeyView> {
    await this.database.apiKey.updateMany({ where: { id, revokedAt: null }, data: { revokedAt: new Date() } });
    const row = await this.database.apiKey.findUnique({ where: { id } });
    if (!row) throw new NotFound(`There is no key with the id ${id}`);
    return viewOf(row);
  }
}
