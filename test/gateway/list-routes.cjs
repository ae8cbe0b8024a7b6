// Preloaded into a gateway: prints every route that it gets, adds one that declares nothing, and
// says whether it has loaded the OAuth library.
require('node:diagnostics_channel').subscribe('fastify.initialization', ({ fastify }) => {
  fastify.addHook('onRoute', ({ method, url }) => {
    for (const each of [method].flat()) console.log(`route ${each} ${url}`);
  });
  fastify.get('/forgotten', () => 'open');
  fastify.addHook('onReady', async () => {
    if (Object.keys(require.cache).some((file) => file.includes('/oidc-provider/'))) {
      console.log('loaded oidc-provider');
    }
  });
});
