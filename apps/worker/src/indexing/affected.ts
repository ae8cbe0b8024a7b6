import { foldName, type Move } from '#markdown';
import { linksNamed } from '#vault';
import { mayMention } from './mentions';
import type { Survey } from './sweep';

export interface Affected {
  /** Other files whose links a move may have to rewrite. */
  candidates: string[];
  /** Files whose links are unknown, and that may name the note. */
  unreadable: string[];
}

export function affectedBy({ store, root, formerLinks }: Survey, { from, to }: Move): Affected {
  const linking = new Set(linksNamed(store.db, from, to).map(({ path }) => path));
  linking.delete(from);
  const former = formerLinks.to(from, to).filter((path) => path !== from && path !== to);
  for (const path of former) if (store.stamps.has(path)) linking.add(path);
  // Where the disk ignores case, a path that is gone may mean another, to be rewritten twice.
  const taken = new Set([from, to, ...linking].map(foldName));
  for (const path of former) {
    if (!taken.has(foldName(path))) linking.add(path);
    taken.add(foldName(path));
  }
  const unreadable = [...store.faults.keys()].filter(
    (path) => path !== from && mayMention(`${root}/${path}`, [from, to]),
  );
  return { candidates: [...linking], unreadable: unreadable.sort() };
}
