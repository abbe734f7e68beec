import { createCipheriv, createDecipheriv, hkdfSync, randomBytes, randomUUID } from 'node:crypto';
import { existsSync, linkSync, mkdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { homedir } from 'node:os';
import { dirname, join } from 'node:path';
import { errorMessage, Refusal } from '@leadline/domain';

const VARIABLE = 'LEADLINE_SECRET_KEY';
const SHORTEST_KEY = 32;
const [NONCE_BYTES, TAG_BYTES] = [12, 16];
/** The cipher, the id of the key, and then the nonce, the tag and the text in base64. */
const ENCRYPTED = /^aes-256-gcm:(\w+):(.+)$/;

interface Key {
  id: string;
  bytes: Buffer;
}

function deriveKey(text: string): Key {
  const derive = (purpose: string, length: number): Buffer =>
    Buffer.from(hkdfSync('sha256', text, 'leadline', purpose, length));
  return { id: derive('id', 4).toString('hex'), bytes: derive('secrets', 32) };
}

function parseKeys(text: string, source: string): Key[] {
  const texts = text.split(/[\s,]+/).filter(Boolean);
  if (texts.length === 0 || texts.some(({ length }) => length < SHORTEST_KEY))
    throw new Refusal(`${source}: a key needs at least ${SHORTEST_KEY} characters. \`openssl rand -hex 32\` makes one`);
  return texts.map(deriveKey);
}

/** Outside the workspace, so that neither a backup nor a copy of the folder holds the key. */
export function defaultKeyFile(env: NodeJS.ProcessEnv = process.env): string {
  const folder = [env.XDG_CONFIG_HOME, env.APPDATA].find(Boolean) ?? join(homedir(), '.config');
  return join(folder, 'leadline', 'secret.key');
}

/** Linking fails if the file exists, so processes that start together all end up with one whole key. */
function createKeyFile(file: string): void {
  const draft = `${file}.${randomUUID()}`;
  try {
    mkdirSync(dirname(file), { recursive: true, mode: 0o700 });
    writeFileSync(draft, `${randomBytes(32).toString('hex')}\n`, { mode: 0o600, flush: true });
    linkSync(draft, file);
  } catch (error) {
    if (!existsSync(file))
      throw new Refusal(`No key for webhooks' secrets could be made (${errorMessage(error)}). Put one in ${VARIABLE}`);
  } finally {
    if (existsSync(draft)) rmSync(draft);
  }
}

/** Encrypts what the database must not hold in the clear. The first key encrypts, and any of them decrypts. */
export class SecretKeys {
  private keys: Key[];

  /** The file stands in for the variable, where every process that needs the key is on this machine. */
  constructor(
    stated: string | undefined,
    private readonly file?: string,
  ) {
    this.keys = stated ? parseKeys(stated, VARIABLE) : [];
  }

  /** `place` says where the value is kept, so that it cannot be passed off as another. */
  encrypt(text: string, place: string): string {
    if (this.load().length === 0 && this.file !== undefined) createKeyFile(this.file);
    const key = this.load().at(0);
    if (!key)
      throw new Refusal(
        `Webhooks are stored encrypted, so the API and the publisher need the same key in ${VARIABLE}. \`openssl rand -hex 32\` makes one`,
      );
    const nonce = randomBytes(NONCE_BYTES);
    const cipher = createCipheriv('aes-256-gcm', key.bytes, nonce).setAAD(Buffer.from(place));
    const body = Buffer.concat([cipher.update(text), cipher.final()]);
    return `aes-256-gcm:${key.id}:${Buffer.concat([nonce, cipher.getAuthTag(), body]).toString('base64')}`;
  }

  /** Undefined if none of the keys fits. A value from before there was encryption comes back as it is. */
  decrypt(stored: string, place: string): string | undefined {
    const parts = ENCRYPTED.exec(stored);
    if (!parts) return stored;
    const key = this.load().find(({ id }) => id === parts[1]);
    if (!key) return undefined;
    const bytes = Buffer.from(parts[2], 'base64');
    try {
      const decipher = createDecipheriv('aes-256-gcm', key.bytes, bytes.subarray(0, NONCE_BYTES), {
        authTagLength: TAG_BYTES,
      })
        .setAAD(Buffer.from(place))
        .setAuthTag(bytes.subarray(NONCE_BYTES, NONCE_BYTES + TAG_BYTES));
      return Buffer.concat([decipher.update(bytes.subarray(NONCE_BYTES + TAG_BYTES)), decipher.final()]).toString();
    } catch {
      return undefined;
    }
  }

  /** Whether a value is encrypted with the key that new ones get. */
  isCurrent(stored: string): boolean {
    const id = ENCRYPTED.exec(stored)?.[1];
    return id !== undefined && id === this.load().at(0)?.id;
  }

  private load(): Key[] {
    if (this.keys.length === 0 && this.file !== undefined && existsSync(this.file))
      this.keys = parseKeys(readFileSync(this.file, 'utf8'), this.file);
    return this.keys;
  }
}

export const isEncrypted = (stored: string): boolean => ENCRYPTED.test(stored);
