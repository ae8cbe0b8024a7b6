// Preloaded into a gateway: prints every route that it gets, and adds one that declares nothing.
require('node:diagnostics_channel').subscribe('fastify.initialization', ({ fastify }) => {
  fastify.addHook('onRoute', ({ method, url }) => {
    for (const each of [method].flat()) console.log(`route ${each} ${url}`);
  });
  fastify.get('/forgotten', () => 'open');
});
