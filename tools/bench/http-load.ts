import type { ChildProcess } from 'node:child_process';
import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { connect } from 'node:net';

const CONNECTIONS = 32;

/** Linux only. */
export function cpuSecondsOf({ pid = 0 }: ChildProcess): number {
  const [user, system] = readFileSync(`/proc/${pid}/stat`, 'utf8').split(') ')[1].split(' ').slice(11, 13);
  return (Number(user) + Number(system)) / 100;
}

/** Asks over bare sockets, so that the load costs far less than the server. Gives the number of replies. */
export async function load(url: string, key: string, milliseconds: number): Promise<number> {
  const { hostname, port, pathname } = new URL(url);
  const request = `GET ${pathname} HTTP/1.1\r\nHost: ${hostname}\r\nAuthorization: Bearer ${key}\r\n\r\n`;
  const end = performance.now() + milliseconds;
  let replies = 0;
  const keepAsking = async (): Promise<void> => {
    const socket = connect(Number(port), hostname);
    socket.on('data', (chunk: Buffer) => {
      if (chunk.toString('latin1', 0, 5) !== 'HTTP/') return;
      if (chunk.toString('latin1', 9, 12) !== '200') throw new Error(chunk.toString());
      replies++;
      if (performance.now() < end) socket.write(request);
      else socket.destroy();
    });
    socket.write(request);
    await once(socket, 'close');
  };
  await Promise.all(Array.from({ length: CONNECTIONS }, keepAsking));
  return replies;
}
