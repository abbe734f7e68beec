import { cutPage, DEFAULT_PAGE, type AuditEntry, type Page, type PageQuery } from '@leadline/domain';
import { exclusively, json, type Database } from './database';
import { before } from './paging';

export class AuditRepository {
  constructor(private readonly database: Database) {}

  async record(actor: string, action: string, target: string, details: object): Promise<void> {
    await exclusively(this.database, 'audit', ({ auditEntry }) =>
      auditEntry.createMany({ data: { actor, action, target, details: json(details) } }),
    );
  }

  /** Newest first. */
  async page({ limit = DEFAULT_PAGE, cursor }: PageQuery): Promise<Page<'entries', AuditEntry>> {
    const found = await this.database.auditEntry.findMany({
      where: { id: before(cursor) },
      orderBy: { id: 'desc' },
      take: limit + 1,
    });
    const { rows, next } = cutPage(found, limit, ({ id }) => id);
    return { entries: rows.map(({ id, at, ...entry }) => ({ at: at.toISOString(), ...entry }) as AuditEntry), next };
  }
}
