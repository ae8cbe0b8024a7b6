import { isRefused, type Refused, type Work } from '#proposals';
import { Corpus, type Note } from './corpus';
import type { Database } from './database';
import type { Filter } from './filter';
import { boundsOf, cursorAt, takeWhatFits, positionOf, type Paging } from './paging';
import { parseQuery, signsIn } from './query';
import { rank, type Ranking } from './ranking';
import { bestFirst, keepOnly } from './scores';
import { type Example, rankLike } from './similar';
import { snippetAt } from './snippet';

/** With `like`, the `query` is not looked at. */
export type SearchArguments = { query?: string; like?: Example } & Filter & Paging;

interface Hit {
  path: string;
  snippet: string;
  /** The words of the query that the note lacks, if any. */
  missing?: string[];
}

export interface SearchAnswer {
  results: Hit[];
  total: number;
  nextCursor?: string;
}

export function* searchNotes(db: Database, args: SearchArguments): Work<SearchAnswer | Refused> {
  const { query = '', like } = args;
  const scope = ['search', like ? [like.path] : query, args.folder, args.tag];
  const position = positionOf<[number]>(scope, args.cursor, [0]);
  if (isRefused(position)) return position;
  const [offset] = position;
  const corpus = yield* Corpus.of(db);
  const terms = parseQuery(query);
  let ranking: Ranking;
  if (like) ranking = yield* rankLike(corpus, like, args);
  else if (terms.length > 0) ranking = yield* rank(corpus, terms, args);
  else ranking = findSigns(corpus, signsIn(query), args);

  yield;
  const bounds = boundsOf(args, 20);
  const page = bestFirst(ranking, offset + bounds.count).slice(offset);
  const missing = ranking.missing && (yield* ranking.missing(page));
  const results = takeWhatFits(page, bounds, (note): Hit => {
    const { path, prose } = corpus.read(note);
    const hit = { path, snippet: snippetAt(prose, ranking.findMatch(note, prose)) };
    return missing?.has(note) ? { ...hit, missing: missing.get(note) } : hit;
  });
  const [next, total] = [offset + results.length, ranking.scores.size];
  return { results, total, ...(next < total && { nextCursor: cursorAt(scope, [next]) }) };
}

/** All the notes that have the signs score the same, and so come in path order. */
function findSigns(corpus: Corpus, signs: string, filter: Filter): Ranking {
  const scores = signs ? corpus.containing(signs) : new Map<Note, number>();
  keepOnly(scores, corpus.passing(filter));
  return { scores, findMatch: (_note, prose) => Math.max(0, prose.indexOf(signs)) };
}
