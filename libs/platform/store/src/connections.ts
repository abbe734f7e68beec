import type { Socket } from 'node:net';
import { Client, DatabaseError, type ClientConfig } from 'pg';
import { CopyingClient } from './copy';
import { SESSION_SETTINGS } from './database';

const CONNECT_MILLISECONDS = 10_000;
const TICK_MILLISECONDS = 1000;
/** How long a query may go unanswered before the server is asked about it. */
const SILENT_TICKS = 2;
const INQUIRY_MILLISECONDS = 4000;
/** One verdict may be a race with the reply, or a process that was frozen. */
const STRIKES = 2;
/** For silences that may be innocent: a large statement still on its way, or a server with no connection to spare. */
const PATIENT_STRIKES = 20;

/** A process id alone could be another session's after a failover. */
const SESSION_ID = "pid || ' ' || extract(epoch from backend_start)";
const WORKING = `select ${SESSION_ID} as id from pg_stat_activity
  where state in ('active', 'disabled') and wait_event_type is distinct from 'Client'`;

interface Watch {
  client: Client;

  session: string;
  traffic: number;
  silentTicks: number;
  strikes: number;
}

const socketOf = (client: Client): Socket => client.connection.stream as Socket;
const awaitsReply = (client: Client): boolean => !(client as Client & { readyForQuery: boolean }).readyForQuery;

function timedOut(message: string): Error {
  return Object.assign(new Error(message), { code: 'ETIMEDOUT' });
}

/** Ends a connection without waiting for a goodbye that a dead one would never return. */
function endPromptly(client: Client): void {
  setTimeout(() => socketOf(client).destroy(), TICK_MILLISECONDS).unref();
}

/**
 * Makes a store's connections to PostgreSQL, and drops those that have gone dead without closing. A time limit would
 * also end long loads and waits for locks, so a new connection asks the server whether it is working on each silent query.
 */
export class Connections {
  /** The class that a pool makes its clients from. */
  readonly Client: new () => Client;
  private readonly watches = new Set<Watch>();
  private readonly timer = setInterval(() => this.tick(), TICK_MILLISECONDS).unref();
  private inquiring = false;

  constructor(private readonly connectionString: string) {
    const config: ClientConfig = {
      connectionString,
      keepAlive: true,
      keepAliveInitialDelayMillis: CONNECT_MILLISECONDS,
    };
    const start = (client: Client, connect: () => Promise<unknown>): Promise<Client> => this.start(client, connect);
    this.Client = class extends CopyingClient {
      constructor() {
        super(config);
        // A lost connection also fails the query in progress, or the next, which is where it is reported.
        this.on('error', () => undefined);
      }

      override connect(...[callback]: unknown[]): never {
        const started = start(this, () => super.connect());
        const done = callback as ((error: unknown, client?: Client) => void) | undefined;
        if (done) started.then((client) => done(null, client), done);
        return started as never;
      }

      override end(...[callback]: unknown[]): never {
        endPromptly(this);
        return super.end().then(callback as (() => void) | undefined) as never;
      }
    };
  }

  close(): void {
    clearInterval(this.timer);
  }

  private async start(client: Client, connect: () => Promise<unknown>): Promise<Client> {
    const giveUp = (): unknown => socketOf(client).destroy(timedOut('PostgreSQL did not answer'));
    const deadline = setTimeout(giveUp, CONNECT_MILLISECONDS);
    try {
      await connect();
      await client.query(SESSION_SETTINGS);
      const { rows } = await client.query<{ id: string }>(
        `select ${SESSION_ID} as id from pg_stat_get_activity(pg_backend_pid())`,
      );
      const watch = { client, session: rows[0].id, traffic: 0, silentTicks: 0, strikes: 0 };
      this.watches.add(watch);
      client.once('end', () => this.watches.delete(watch));
      return client;
    } catch (error) {
      socketOf(client).destroy();
      throw error;
    } finally {
      clearTimeout(deadline);
    }
  }

  /** Notes whether a connection has been silent since it was last looked at. */
  private isStillSilent(watch: Watch): boolean {
    const { bytesRead, bytesWritten } = socketOf(watch.client);
    if (awaitsReply(watch.client) && bytesRead + bytesWritten === watch.traffic) return true;
    Object.assign(watch, { traffic: bytesRead + bytesWritten, silentTicks: 0, strikes: 0 });
    return false;
  }

  private tick(): void {
    const silent = [...this.watches].filter(
      (watch) => this.isStillSilent(watch) && ++watch.silentTicks >= SILENT_TICKS,
    );
    if (silent.length === 0 || this.inquiring) return;
    this.inquiring = true;
    void this.inquire(silent).finally(() => (this.inquiring = false));
  }

  private async inquire(silent: Watch[]): Promise<void> {
    const inquirer = new Client(this.connectionString).on('error', () => undefined);
    const deadline = setTimeout(() => socketOf(inquirer).destroy(), INQUIRY_MILLISECONDS);
    const answer = await inquirer
      .connect()
      .then(() => inquirer.query<{ id: string }>(WORKING))
      .catch((error: unknown) => (error instanceof DatabaseError ? 'refused' : 'unreachable'));
    const working = new Set(typeof answer === 'string' ? [] : answer.rows.map(({ id }) => id));
    const dead = silent.filter((watch) => {
      if (!this.isStillSilent(watch) || watch.silentTicks === 0) return false;
      if (working.has(watch.session)) {
        Object.assign(watch, { silentTicks: -SILENT_TICKS, strikes: 0 });
        return false;
      }
      const mayBeInnocent = answer === 'refused' || socketOf(watch.client).writableLength > 0;
      return ++watch.strikes >= (mayBeInnocent ? PATIENT_STRIKES : STRIKES);
    });
    if (dead.length > 0) {
      const sessions = this.drop(dead);
      // The server would keep their transactions' locks until it noticed.
      const terminate = `select pg_terminate_backend(pid) from pg_stat_activity where ${SESSION_ID} = any($1)`;
      if (typeof answer !== 'string') await inquirer.query(terminate, [sessions]).catch(() => undefined);
    }
    await inquirer.end();
    clearTimeout(deadline);
  }

  /** What cut these has likely cut the idle ones too, and each would otherwise cost a request to find. */
  private drop(dead: Watch[]): string[] {
    const idle = [...this.watches].filter(
      ({ client }) => !awaitsReply(client) && client.getTransactionStatus() === 'I',
    );
    return [...dead, ...idle].map(({ client, session }) => {
      socketOf(client).destroy(timedOut('The connection to PostgreSQL has stopped answering'));
      return session;
    });
  }
}
