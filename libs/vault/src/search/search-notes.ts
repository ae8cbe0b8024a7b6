import { isRefused, type Refused } from '#proposals';
import type { Database } from './database';
import { conditionsOf, type Filter } from './filter';
import { isShown } from './hidden-files';
import { boundsOf, cursorAt, takeWhatFits, positionOf, type Paging } from './paging';
import { proseOf } from './prose';
import { matchExpression, phrasesOf } from './query';
import { phraseFinder, snippetAt } from './snippet';

export type SearchArguments = { query: string } & Filter & Paging;

export interface Hit {
  path: string;
  snippet: string;
}

export interface SearchAnswer {
  results: Hit[];
  total: number;
  nextCursor?: string;
}

/** Which notes match, in which order, and where in a note's text. */
interface Plan {
  from: string;
  values: string[];
  order: string;
  orderValues: string[];
  find: (text: string) => number;
}

export function searchNotes(db: Database, args: SearchArguments): SearchAnswer | Refused {
  const scope = ['search', args.query, args.folder, args.tag];
  const position = positionOf<[number]>(scope, args.cursor, [0]);
  if (isRefused(position)) return position;
  const [offset] = position;
  const plan = planOf(args.query);
  if (!plan) return { results: [], total: 0 };

  const filter = conditionsOf(args, {
    id: '+hit.rowid',
    path: '(SELECT path FROM files WHERE id = hit.rowid)',
  });
  const from = `${plan.from} AND ${isShown('hit.rowid')} ${filter.sql}`;
  const values = [...plan.values, ...filter.values];
  const bounds = boundsOf(args, 20);
  const total = db.get<{ n: number }>(`SELECT count(*) AS n FROM ${from}`, ...values)?.n ?? 0;
  if (total === 0) return { results: [], total };
  const hits = db.all<{ id: number }>(
    `SELECT hit.rowid AS id FROM ${from} ORDER BY ${plan.order} LIMIT ? OFFSET ?`,
    ...[...values, ...plan.orderValues, bounds.count, offset],
  );
  const results = takeWhatFits(hits, bounds, ({ id }) => {
    const note = db.get<{ path: string; text: string }>(
      'SELECT path, text FROM texts WHERE id = ?',
      id,
    );
    if (!note) throw new Error('The index has words without their text.');
    const prose = proseOf(note.path, note.text);
    return { path: note.path, snippet: snippetAt(prose, plan.find(prose)) };
  });
  const next = offset + results.length;
  return { results, total, ...(next < total && { nextCursor: cursorAt(scope, [next]) }) };
}

function planOf(query: string): Plan | undefined {
  const phrases = phrasesOf(query);
  if (phrases.length > 0) {
    const match = matchExpression(phrases);
    return {
      from: 'words AS hit WHERE hit.words MATCH ?',
      values: [match],
      // BM25 alone would rank a long note below short ones that merely mention its name.
      order: `+hit.rowid NOT IN (SELECT rowid FROM words WHERE words MATCH ?),
        bm25(hit.words, 10, 8, 4, 1)`,
      orderValues: [`{name aliases}: (${match})`],
      find: phraseFinder(phrases),
    };
  }
  // Signs such as `->` are not among the indexed words, so they are looked for in the text.
  const signs = query.trim().replace(/^"(.+)"$/, '$1');
  if (!signs) return undefined;
  return {
    from: 'texts AS hit WHERE hit.text GLOB ?',
    values: [`*${signs.replace(/[*?[]/g, '[$&]')}*`],
    order: 'hit.rowid',
    orderValues: [],
    find: (text) => Math.max(0, text.indexOf(signs)),
  };
}
