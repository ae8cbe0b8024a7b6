import { once } from 'node:events';
import http from 'node:http';
import type { AddressInfo } from 'node:net';
import { text } from 'node:stream/consumers';
import { clientOf, startLettuce } from './system/lettuce';
import { eventually, freePort } from './system/processes';

test('two gateways make one message, and a receiver that hangs and then fails delays nothing', async () => {
  const bodies: string[] = [];
  const receiver = http.createServer(async (request) => bodies.push(await text(request)));
  await once(receiver.listen(0, '127.0.0.1'), 'listening');
  const LETTUCE_NOTIFY_URL = `http://127.0.0.1:${(receiver.address() as AddressInfo).port}/secret`;
  const lettuce = await startLettuce({ env: { LETTUCE_NOTIFY_URL } });
  try {
    const port = await freePort();
    lettuce.start('gateway', { LETTUCE_PORT: String(port) });
    const second = clientOf(`http://127.0.0.1:${port}`);
    const [key] = await Promise.all([lettuce.key('scribe'), second.ready()]);
    const posted = once(receiver, 'request');
    const [id] = await Promise.all(
      [lettuce, second].map((gateway, n) =>
        gateway.propose(key, 'write_note', { path: `Diary ${n}`, content: 'Private' }),
      ),
    );
    const [, response] = await posted;
    expect((await second.accept(id!)).body.status).toBe('accepted');

    response.writeHead(503).end();
    await eventually(async () =>
      expect((await second.http('GET', '/health')).body).toMatchObject({
        status: 'ok',
        problems: [expect.stringContaining('LETTUCE_NOTIFY_URL failed')],
      }),
    );
    expect(bodies).toEqual([`2 proposals are waiting for review, from scribe.\n${lettuce.url}/`]);
    expect(lettuce.output()).toContain(`2 proposals are waiting for review at ${lettuce.url}/`);
    expect(lettuce.output()).not.toMatch(/secret|scribe|Diary/);
  } finally {
    receiver.close().closeAllConnections();
    await lettuce.stop();
  }
});
