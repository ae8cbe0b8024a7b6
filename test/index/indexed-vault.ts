import fs from 'node:fs';
import path from 'node:path';
import { IndexReader, Vault } from '#vault';
import { LocalIndexer } from '../../apps/worker/src/indexing/local-indexer';
import { type Files, saveFiles } from '../system/files';
import { eventually, scratchFolder } from '../system/processes';

const cleanUps: (() => Promise<void>)[] = [];
afterEach(async () => {
  for (const cleanUp of cleanUps.splice(0)) await cleanUp();
});

/** Real files with both sides of the index on them, ready to be asked. */
export async function indexedVault(files: Files = {}) {
  const dir = scratchFolder();
  const [root, stateDir] = [path.join(dir, 'vault'), path.join(dir, 'state')];
  const marker = path.join(root, '.lettuce');
  for (const folder of [marker, stateDir]) fs.mkdirSync(folder, { recursive: true });
  const outsideChanges: string[] = [];
  const faults: unknown[] = [];
  const newIndexer = () =>
    new LocalIndexer({
      stateDir,
      vault: Object.assign(new Vault(root, stateDir), { isPresent: () => fs.existsSync(marker) }),
      onOutsideChange: (files) => outsideChanges.push(...files),
      onStatus() {},
      onFault: (fault) => faults.push(fault),
    });
  const vault = {
    dir,
    root,
    stateDir,
    outsideChanges,
    faults,
    indexer: newIndexer(),
    reader: new IndexReader({ root, stateDir }, () => vault.indexer.repair()),
    at: (file: string) => path.join(root, file),
    save: (changes: Files) => saveFiles(root, changes),
    /** As the write path does. */
    write(changes: Files) {
      vault.save(changes);
      vault.indexer.update(Object.keys(changes));
    },
    found: (query: string, filter = {}): string[] =>
      (vault.reader.search({ query, ...filter }) as any).results.map((hit: any) => hit.path),
    listed: async (filter = {}): Promise<string[]> =>
      ((await vault.reader.listNotes({ limit: 1000, ...filter })) as any).notes.map(
        (n: any) => n.path,
      ),
    stateBytes: () =>
      fs
        .readdirSync(stateDir)
        .filter((name) => !name.endsWith('-shm'))
        .map((name) => fs.readFileSync(path.join(stateDir, name), 'latin1'))
        .join(''),
    async restart(meanwhile: () => void) {
      await vault.indexer.close();
      meanwhile();
      vault.indexer = newIndexer();
      await begin();
    },
  };
  const begin = async () => {
    vault.indexer.start();
    await eventually(() => expect(vault.indexer.status().state).toBe('ready'));
  };
  cleanUps.push(async () => {
    vault.reader.close();
    await vault.indexer.close();
    fs.rmSync(dir, { recursive: true });
  });
  vault.save(files);
  await begin();
  return vault;
}
