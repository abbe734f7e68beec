import { once } from 'node:events';
import { connect, createServer, type AddressInfo, type Socket } from 'node:net';

/** Stands between clients and a loopback server, as a network or a load balancer does. */
export interface Relay {
  /** The server's URL, with the relay's port. */
  url: string;
  /** Makes the open connections pass nothing from now on, without closing them. New ones work. */
  deaden(): void;
  /** While set, new connections are dead from the start. */
  isDown: boolean;
  /** Where new connections go. Open ones stay where they are, as they do after a failover. */
  target: string;
  stop(): void;
}

export async function startRelay(target: string): Promise<Relay> {
  const sockets = new Set<Socket>();
  const keep = (socket: Socket): Socket => {
    sockets.add(socket);
    return socket
      .setNoDelay()
      .on('error', () => undefined)
      .on('close', () => sockets.delete(socket));
  };
  const peers = new Map<Socket, Socket>();
  const server = createServer({ allowHalfOpen: true }, (client) => {
    keep(client);
    if (relay.isDown) return void client.resume();
    const upstream = keep(connect(Number(new URL(relay.target).port), '127.0.0.1'));
    for (const [from, to] of [
      [client, upstream],
      [upstream, client],
    ]) {
      peers.set(from, to);
      from.pipe(to);
      from.on('close', () => peers.delete(from) && to.end());
    }
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const relay: Relay = {
    url: target.replace(`:${new URL(target).port}`, `:${(server.address() as AddressInfo).port}`),
    isDown: false,
    target,
    deaden() {
      for (const socket of peers.keys()) socket.unpipe().resume();
      peers.clear();
    },
    stop() {
      server.close();
      for (const socket of sockets) socket.destroy();
    },
  };
  return relay;
}
