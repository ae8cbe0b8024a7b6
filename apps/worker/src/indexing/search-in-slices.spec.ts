import { setImmediate as nextTurn } from 'node:timers/promises';
import { indexedVault } from '../../../../test/index/indexed-vault';

afterEach(() => jest.restoreAllMocks());

/** Makes every step of a search look long enough to end its slice. */
function pauseAtEveryStep() {
  let now = performance.now();
  jest.spyOn(performance, 'now').mockImplementation(() => (now += 10));
}

const pathsIn = (answer) => answer.results.map(({ path }) => path);

it('goes on giving way when a note changes during a search, and answers with the new notes', async () => {
  const { reader, write } = await indexedVault({ 'a.md': 'oak elm', 'b.md': 'oak', 'c.md': 'elm' });
  const withoutPauses = jest.spyOn(reader, 'search');
  pauseAtEveryStep();
  const searching = reader.searchInSlices({ query: 'oak elm' });
  await nextTurn();
  write({ 'a.md': null, 'c.md': 'oak elm' });
  expect(pathsIn(await searching)).toEqual(['c.md', 'b.md']);
  expect(withoutPauses).not.toHaveBeenCalled();
});

it('finds every form for two searches that load a long list of words side by side', async () => {
  const letters = [...'abcdefghijklmnopqrstuvwxyz'];
  const words = letters.flatMap((first) => letters.map((second) => `${first}${second}xam`));
  const { reader } = await indexedVault({
    'long.md': `${words.join('s ')}s ${' '.repeat(200_000)}`,
    'short.md': 'zzxam',
  });
  pauseAtEveryStep();
  const answers = await Promise.all(
    ['aaxam', 'zzxam'].map((query) => reader.searchInSlices({ query })),
  );
  expect(answers.map(pathsIn)).toEqual([['long.md'], ['short.md', 'long.md']]);
  jest.restoreAllMocks();
  const lacking = words.slice(190, 210).filter((query) => {
    const { results } = reader.search({ query, limit: 1 }) as any;
    return results.length === 0 || results[0].missing;
  });
  expect(lacking).toEqual([]);
});
