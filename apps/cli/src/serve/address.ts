import net from 'node:net';

interface Address {
  host: string;
  port: number;
}

/** Why nothing can listen on the address, as an error code; undefined if it is free. */
export function obstacleAt({ host, port }: Address): Promise<string | undefined> {
  return new Promise((resolve) => {
    const probe = net.createServer((socket) => socket.destroy());
    probe.on('error', (error: NodeJS.ErrnoException) => resolve(error.code ?? error.message));
    probe.listen(port, host, () => probe.close(() => resolve(undefined)));
  });
}
