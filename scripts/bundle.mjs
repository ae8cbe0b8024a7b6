// Bundles the servers and the command, since loading thousands of files took half of each start.
import path from 'node:path';
import { build } from 'rolldown';

/** Each is built to the same path under dist. The rest of the code goes into shared chunks. */
const ENTRIES = [
  'apps/cli/src/main',
  'apps/gateway/src/main',
  'apps/worker/src/main',
  // Run as a process or a thread of their own, and found as `#built/…`.
  'apps/cli/src/run/walls/inside',
  'apps/gateway/src/tools/daily-names',
  'apps/gateway/src/tools/match-lines',
  'apps/gateway/src/tools/match-names',
  'apps/gateway/src/tools/parse-note',
  'apps/gateway/src/tools/read-pdf',
  'apps/worker/src/indexing/thread',
  // Loaded by scripts, tests and benchmarks.
  'apps/cli/src/copy/open-copy',
  'apps/cli/src/rest/admin',
  'apps/cli/src/run/walls/seatbelt',
  'apps/cli/src/run/walls/walls',
  'apps/cli/src/serve/find-redis',
  'apps/cli/src/serve/private-redis',
  'apps/gateway/src/warnings/agent-warnings',
  'libs/markdown/src/index',
  'libs/proposals/src/merge/index',
  'libs/service/src/index',
  'libs/vault/src/index',
];

/** These have native code, load files of their own, or are seldom needed. */
const UNBUNDLED =
  /^(@photostructure\/sqlite|fs-native-extensions|msgpackr-extract|piscina|pino|pino-pretty|swagger-ui-dist|oidc-provider|jsonc-parser|unpdf|moment)($|\/)/;

/** Nest asks for these only for a gRPC transport or its own validation pipe, which are not used. */
const UNUSED_BY_NEST = /^(@grpc\/|class-validator$)/;

await build({
  input: Object.fromEntries(ENTRIES.map((entry) => [entry, `${entry}.ts`])),
  platform: 'node',
  external: (id, importer) =>
    UNBUNDLED.test(id) || (UNUSED_BY_NEST.test(id) && importer.includes('/@nestjs/')),
  tsconfig: 'tsconfig.json',
  resolve: {
    // Node would take their CommonJS builds, from which no unused part can be left out.
    alias: {
      bullmq: 'bullmq/dist/esm/index.js',
      'class-validator': 'class-validator/esm2015/index.js',
      stopword: 'stopword/src/stopword.js',
      // The build for Node asks the environment, for every token, whether to print it.
      yaml: path.resolve('node_modules/yaml/browser/index.js'),
    },
  },
  // So a command that needs one constant of a library does not load the rest.
  treeshake: { moduleSideEffects: [{ test: /\/libs\/\w+\/src\//, sideEffects: false }] },
  onLog(level, log, report) {
    // Nest names the drivers of all its transports, and loads only those that are asked for.
    const isOptional = log.code === 'UNRESOLVED_IMPORT' && log.id.includes('/node_modules/');
    if (!isOptional && log.code !== 'INEFFECTIVE_CHUNK_OPTIMIZATION') report(level, log);
  },
  output: {
    dir: 'dist',
    format: 'cjs',
    chunkFileNames: 'chunks/[name]-[hash].js',
    keepNames: true,
    // V8 keeps the source, at two bytes a character if any of them is not Latin.
    charset: 'ascii',
    comments: { legal: true, jsdoc: false, annotation: false },
  },
});
