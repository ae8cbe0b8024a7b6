import { installAndBuild } from './checkout.mjs';

// npm prepares a git package in a temporary clone. With --global and no --install-links, it links the
// global package to that clone, and then removes the clone.
const { npm_config_global: global, npm_config_install_links: installLinks } = process.env;
if (global === 'true' && installLinks !== 'true' && /\/tmp\/git-clone\w+$/.test(process.cwd())) {
  console.error('To install from a git URL, use: npm install --global "$(npm pack --silent URL)"');
  process.exit(1);
}

// Also as `prepare`, since `npm link` and `npm pack` install nothing before they run it.
await installAndBuild();
