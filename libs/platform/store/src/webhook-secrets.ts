import { isRefusal } from '@leadline/domain';
import type { Session } from './migrations';
import type { SecretKeys } from './secret-keys';

/** The columns of a webhook that are stored encrypted. */
export interface WebhookSecrets {
  url: string;
  secret: string;
  oldSecret: string | null;
}

export function encryptWebhook(
  keys: SecretKeys,
  id: string,
  { url, secret, oldSecret }: WebhookSecrets,
): WebhookSecrets {
  return {
    url: keys.encrypt(url, `${id} url`),
    secret: keys.encrypt(secret, `${id} secret`),
    oldSecret: oldSecret && keys.encrypt(oldSecret, `${id} secret`),
  };
}

/** Undefined without the key. */
export function decryptWebhook(keys: SecretKeys, row: WebhookSecrets & { id: string }): WebhookSecrets | undefined {
  const url = keys.decrypt(row.url, `${row.id} url`);
  const secret = keys.decrypt(row.secret, `${row.id} secret`);
  const oldSecret = row.oldSecret && keys.decrypt(row.oldSecret, `${row.id} secret`);
  return url === undefined || secret === undefined || oldSecret === undefined ? undefined : { url, secret, oldSecret };
}

/**
 * Brings webhooks that are in the clear, or under an older key, under the current key. No SQL migration could, since the
 * key must not reach the database. Without a key they stay as they are, and `doctor` says so.
 */
export async function encryptStoredWebhooks(session: Session, keys: SecretKeys): Promise<void> {
  const { rows } = await session.query('select id, url, secret, old_secret as "oldSecret" from webhook');
  for (const row of rows as (WebhookSecrets & { id: string })[]) {
    const clear = keys.isCurrent(row.url) && keys.isCurrent(row.secret) ? undefined : decryptWebhook(keys, row);
    if (!clear) continue;
    try {
      const { url, secret, oldSecret } = encryptWebhook(keys, row.id, clear);
      // Matching the old secret leaves alone a webhook that was rotated meanwhile.
      await session.query('update webhook set url = $1, secret = $2, old_secret = $3 where id = $4 and secret = $5', [
        ...[url, secret, oldSecret],
        ...[row.id, row.secret],
      ]);
    } catch (error) {
      if (!isRefusal(error)) throw error;
    }
  }
}
