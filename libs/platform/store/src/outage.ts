import { isRefusal } from '@leadline/domain';

/** Lost connections, a lack of resources, shutdowns, deadlocks, an idle transaction's end, and a primary turned standby. */
const SQL_STATE = /^(?:08...|53...|57P0.|40001|40P01|25P03|25006)$/;
/** Prisma's codes for the same. */
const PRISMA_CODE = /^P(?:1001|1002|1008|1017|2024|2034|2037)$/;
const ADAPTER_KIND = /^(?:DatabaseNotReachable|ConnectionClosed|SocketTimeout|TooManyConnections)$/;
const SOCKET_CODE = /^E(?:PIPE|CONNREFUSED|CONNRESET|TIMEDOUT|HOSTUNREACH|NETUNREACH|AI_AGAIN|NOTFOUND)$/;
/** `pg` gives these no code. */
const DRIVER_MESSAGE = /Connection terminated|is not queryable|timeout exceeded when trying to connect/;

interface Fault {
  code?: string;
  originalCode?: string;
  kind?: string;
  message?: string;
  cause?: unknown;
  meta?: { driverAdapterError?: unknown };
}

/** Whether the database was away or overloaded, so that the same work may well succeed later. */
export function isOutage(error: unknown): boolean {
  if (typeof error !== 'object' || error === null || isRefusal(error)) return false;
  const { code = '', originalCode = code, kind = '', message = '', cause, meta } = error as Fault;
  return (
    SQL_STATE.test(originalCode) ||
    PRISMA_CODE.test(code) ||
    SOCKET_CODE.test(code) ||
    ADAPTER_KIND.test(kind) ||
    DRIVER_MESSAGE.test(message) ||
    isOutage(meta?.driverAdapterError ?? cause)
  );
}
