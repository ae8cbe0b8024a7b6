import { fileURLToPath } from 'node:url';
import react from '@vitejs/plugin-react';
import { defaultClientConditions, defineConfig } from 'vite';

const source = (path: string) => fileURLToPath(new URL(`../../libs/${path}`, import.meta.url));

// The page calls only a few pure functions of the libraries. The rest stays out of its bundles.
const rolldownOptions = {
  external: [/^node:/],
  treeshake: { moduleSideEffects: (id: string) => /\/apps\/web\/|\.css$/.test(id) },
};

export default defineConfig({
  plugins: [react()],
  resolve: {
    // Markdown is parsed in a worker, where the parser's browser build would look for a document.
    conditions: ['worker', ...defaultClientConditions],
    alias: {
      '#clients': source('clients/src/index.ts'),
      '#markdown': source('markdown/src/index.ts'),
      '#proposals': source('proposals/src/index.ts'),
    },
  },
  build: {
    outDir: '../../dist/web',
    emptyOutDir: true,
    reportCompressedSize: false,
    rolldownOptions,
  },
  worker: { rolldownOptions },
});
