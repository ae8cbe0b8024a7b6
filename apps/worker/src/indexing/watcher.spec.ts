import fs from 'node:fs';
import { indexedVault, soon } from '../../../../test/index/indexed-vault';
import { TreeWatcher } from './watcher';

const backend = process.platform === 'linux' ? 'inotify' : 'fs-events';

describe('the watcher for whole trees', () => {
  it('reports visible paths, relative to the vault', async () => {
    const vault = await indexedVault({ 'sub/a.md': '' });
    const reported = new Set<string>();
    const watcher = new TreeWatcher(vault.root, (path) => reported.add(path), backend);
    await watcher.started;
    fs.writeFileSync(vault.at('sub/.hidden.md'), '');
    fs.writeFileSync(vault.at('sub/b.md'), '');
    await soon(() => expect(reported).toContain('sub/b.md')).finally(() => watcher.close());
    expect(reported).not.toContain('sub/.hidden.md');
  });

  it('says why it could not start', async () => {
    const vault = await indexedVault();
    const watcher = new TreeWatcher(vault.at('missing'), () => undefined, backend);
    await watcher.started;
    expect(watcher.failure).toEqual(expect.any(String));
  });
});
