import 'reflect-metadata';
import Fastify from 'fastify';
import { Allow, AuthGuard, declareRoles } from './auth.guard';

class Routes {
  @Allow('person')
  declared() {}

  forgotten() {}
}

test('a route that declares nothing is refused, even with the admin token', async () => {
  const settings = { host: '127.0.0.1', allowedHosts: [] };
  const guard = new AuthGuard({ settings, adminToken: 'admin' } as any, {} as any);
  const server = Fastify();
  declareRoles(server, /^\/open$/);
  server.addHook('onRequest', async (request, reply) =>
    reply.send(guard.check(request, reply) ?? {}),
  );
  server.get('/declared', Routes.prototype.declared);
  server.get('/forgotten', Routes.prototype.forgotten);
  server.get('/open', () => {});

  const codeOf = async (url: string) =>
    (await server.inject({ url, headers: { authorization: 'Bearer admin' } })).json().error?.code;

  expect(await Promise.all(['/declared', '/forgotten', '/open'].map(codeOf))).toEqual([
    undefined,
    'forbidden',
    undefined,
  ]);
});
