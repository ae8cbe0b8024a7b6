import type { ListedProposal } from '#proposals';
import { forecastRefusals, type Impact } from './forecast';

type Sketch = Partial<Impact> & { path?: string; isStale?: true };

function forecast(sketches: Record<string, Sketch>, lockedPaths: string[] = []) {
  const pending = new Map<string, ListedProposal>();
  const impacts = new Map<string, Impact>();
  for (const [id, { path, isStale, paths, ...more }] of Object.entries(sketches)) {
    const staleReason = isStale ? 'contentDrifted' : null;
    if (path ?? paths) pending.set(id, { id, path, staleReason } as ListedProposal);
    if (paths) impacts.set(id, { paths, overlaps: [], linkOverlaps: [], ...more });
  }
  return Object.fromEntries(
    forecastRefusals(Object.keys(sketches), { pending, impacts, lockedPaths }),
  );
}

describe('the forecast of a batch', () => {
  it('lets the first on a note win, in any letter case', () => {
    const batch = {
      a: { path: 'Oak.md' },
      b: { path: 'oak.md' },
      c: { paths: ['Elm.md', 'Oak.md'] },
    };
    expect(forecast(batch)).toEqual({ b: 'overlaps', c: 'overlaps' });
  });

  it('lets one that is refused stand in nobody’s way', () => {
    const batch: Record<string, Sketch> = {
      stale: { path: 'Oak.md', isStale: true },
      locked: { paths: ['Oak.md', 'Elm.md'], overlaps: ['last'] },
      gone: {},
      last: { path: 'Oak.md' },
    };
    expect(forecast(batch, ['Elm.md'])).toEqual({ stale: 'stale', locked: 'locked', gone: 'gone' });
  });

  it('counts a link rewrite against later proposals only', () => {
    const move = { paths: ['Elm.md'], linkOverlaps: ['before', 'after'] };
    const batch = { before: { path: 'A.md' }, move, after: { path: 'B.md' } };
    expect(forecast(batch)).toEqual({ after: 'overlaps' });
  });

  it('refuses a move to a path that an earlier one takes', () => {
    const batch = { create: { path: 'New.md' }, move: { paths: ['Old.md'], overlaps: ['create'] } };
    expect(forecast(batch)).toEqual({ move: 'overlaps' });
  });
});
