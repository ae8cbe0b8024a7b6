// The vault that is measured: generated, or a copy of a given one.
import { randomUUID } from 'node:crypto';
import fs from 'node:fs';
import path from 'node:path';
import { generateVault } from '../generate-vault.mjs';

export function generated(root, notes) {
  const { paths, hub, queries } = generateVault(root, { notes });
  return { root, paths: paths.filter((note) => note !== hub), hub, queries };
}

/** Its hub is the name most often in a wikilink, and its queries are words from its names. */
export function copied(root, original) {
  const visible = (file) => file === original || !path.basename(file).startsWith('.');
  fs.cpSync(original, root, { recursive: true, filter: visible });
  const paths = fs
    .readdirSync(root, { recursive: true })
    .filter((file) => file.endsWith('.md') && fs.lstatSync(path.join(root, file)).isFile())
    .sort();
  if (paths.length < 40) throw new Error(`${original} has fewer than the 40 notes needed.`);
  const mentions = new Map();
  for (const note of paths) {
    for (const [, name] of fs
      .readFileSync(path.join(root, note), 'utf8')
      .matchAll(/\[\[([^\]|#]+)/g)) {
      mentions.set(name, (mentions.get(name) ?? 0) + 1);
    }
  }
  const linksTo = (note) => mentions.get(path.basename(note, '.md')) ?? 0;
  const hub = paths.reduce((best, note) => (linksTo(note) > linksTo(best) ? note : best));
  const words = paths.flatMap((note) => path.basename(note, '.md').match(/\p{L}{4,}/u) ?? []);
  const queries = Array.from({ length: 20 }, (_, n) => words[Math.floor((n * words.length) / 20)]);
  return { root, paths: paths.filter((note) => note !== hub), hub, queries };
}

/** The nth of a walk through all the notes, in no order that a cache would like. */
export function noteAt({ paths }, n) {
  return paths[(n * 7919) % paths.length];
}

/** An edit of one line in each of `count` notes, which run from the smallest to the largest. */
export function variedEdits({ root, paths }, count) {
  const edits = paths.flatMap((note) => {
    const text = fs.readFileSync(path.join(root, note), 'utf8');
    const isEditable = (line) =>
      /^\p{L}[^:]*$/u.test(line) && text.indexOf(line) === text.lastIndexOf(line);
    const oldText = text.split(/\r?\n/).findLast(isEditable);
    return oldText
      ? [{ path: note, text, edits: [{ oldText, newText: `${oldText} Edited.` }] }]
      : [];
  });
  edits.sort((a, b) => a.text.length - b.text.length);
  const size = Math.min(count, edits.length);
  const chosen = Array.from({ length: size }, (_, n) => {
    return edits[Math.round((n * (edits.length - 1)) / (size - 1))];
  });
  // Mixed, so that size does not rise as the code warms up.
  return chosen.map((_, n) => chosen[(n * 7919) % size]);
}

/** Files pending proposals as a restore would, spread over ten other agents. */
export function restorePending(subject, count) {
  const folder = path.join(subject.root, '.lettuce/proposals');
  fs.mkdirSync(folder, { recursive: true });
  for (let n = 0; n < count; n += 1) {
    const note = noteAt(subject, subject.paths.length - n);
    const before = fs.readFileSync(path.join(subject.root, note), 'utf8');
    const proposal = {
      id: randomUUID(),
      agentLabel: `busy ${n % 10}`,
      tool: 'write_note',
      timestamp: new Date(Date.now() - count + n).toISOString(),
      operation: 'modify',
      path: note,
      before,
      after: `${before}Pending ${n}.\n`,
    };
    fs.writeFileSync(path.join(folder, `${proposal.id}.json`), JSON.stringify(proposal));
  }
}
