import { execFileSync } from 'node:child_process';

/** Each Markdown file's successive texts along the first-parent history, oldest first. */
function readHistories(repository) {
  const git = (...args) =>
    execFileSync('git', ['-C', repository, ...args], { encoding: 'utf8', maxBuffer: 1 << 30 });
  const options = ['--reverse', '--first-parent', '--raw', '--no-abbrev', '--no-renames'];
  const histories = new Map();
  for (const line of git('log', ...options, '--format=', '--', '*.md').split('\n')) {
    const [, blob, path] = /^:\d+ 100\d+ \w+ (\w+) [AM]\t(.+)$/.exec(line) ?? [];
    if (!path) continue;
    const texts = histories.get(path) ?? [];
    const text = git('cat-file', 'blob', blob);
    if (text !== texts.at(-1)) histories.set(path, [...texts, text]);
  }
  return histories;
}

/**
 * One case for every three successive versions. The middle one is the base, so both sides are
 * texts that someone wrote, and no merge tool has a hand in making the case.
 */
export function* readCases(repository) {
  for (const [path, texts] of readHistories(repository)) {
    for (let at = 1; at + 1 < texts.length; at++) {
      const [current, before, after] = texts.slice(at - 1, at + 2);
      if (current !== after) yield { name: `${path}, version ${at + 1}`, before, after, current };
    }
  }
}
