import fs from 'node:fs';
import os from 'node:os';
import type { Key } from '#proposals';
import { openDatabase } from '../search';
import { Vault } from '../vault';
import { HIDDEN_SCHEMA, keyId } from './hidden-files';

test('a note that is still hidden stays so after a save that the worker has not seen, by any spelling', () => {
  const dir = fs.realpathSync(fs.mkdtempSync(`${os.tmpdir()}/lettuce-moved-`));
  for (const folder of ['vault/Archive', 'state']) {
    fs.mkdirSync(`${dir}/${folder}`, { recursive: true });
  }
  const vault = new Vault(`${dir}/vault`, `${dir}/state`);
  const rules = [{ folder: 'Journal', access: 'hidden' }] as const;
  const key: Key = { label: 'ann', mode: 'read', hash: '', createdAt: '', rules: [...rules] };
  fs.writeFileSync(vault.layout.keys, JSON.stringify({ keys: [key] }));
  const db = openDatabase(vault.layout.hiddenFiles, { readOnly: false });
  db.exec(HIDDEN_SCHEMA);
  const entry = [keyId(key), 'Archive/Day.md', 'Journal/Day.md', 'hidden', 1];
  db.run('INSERT INTO still_hidden VALUES (?, ?, ?, ?, ?)', ...entry);
  db.close();
  // An editor that saves by renaming leaves a file with a new identity and a new digest.
  fs.writeFileSync(`${dir}/vault/Archive/Day.md`, 'A private text, just saved.\n');
  fs.writeFileSync(`${dir}/vault/Archive/Plan.md`, 'A text for anyone.\n');

  try {
    const { files } = vault.as({ kind: 'schedule', label: 'ann' });
    for (const path of ['Archive/Day.md', 'Archive/Day', 'archive/day']) {
      expect(files.note(path)).toMatchObject({ error: { code: 'forbidden' } });
      expect(files.locate(path)).toMatchObject({ error: { code: 'forbidden' } });
    }
    expect(files.note('Archive/Plan')).toMatchObject({ text: 'A text for anyone.\n' });
  } finally {
    vault.hidden.close();
    fs.rmSync(dir, { recursive: true });
  }
});
