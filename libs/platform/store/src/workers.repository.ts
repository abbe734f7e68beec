import type { Stage } from '@leadline/domain';
import type { Database } from './database';

export const HEARTBEAT_MILLISECONDS = 5000;

export class WorkersRepository {
  constructor(private readonly database: Database) {}

  async beat(id: string, stage: Stage, device: string | null): Promise<void> {
    await this.database.$executeRaw`
      insert into worker (id, stage, device, seen_at) values (${id}, ${stage}, ${device}, now())
      on conflict (stage, id) do update set seen_at = now()`;
  }

  async leave(id: string, stage: Stage): Promise<void> {
    await this.database
      .$executeRaw`delete from worker where stage = ${stage} and (id = ${id} or seen_at < now() - interval '1 hour')`;
  }

  alive(stage: Stage): Promise<{ id: string; device: string | null }[]> {
    return this.database.$queryRaw`
      select id, device from worker where stage = ${stage} and seen_at > now() - ${3 * HEARTBEAT_MILLISECONDS}::int * interval '1 millisecond'`;
  }
}
