import { fetchUnlessSilent } from './silence';

/** A request that is never answered. The result tells whether it has been given up. */
function ask(isServerBusy?: () => Promise<boolean>): () => boolean {
  const fetch = jest.spyOn(globalThis, 'fetch').mockReturnValue(new Promise(() => {}));
  void fetchUnlessSilent('/', { isServerBusy });
  return () => fetch.mock.lastCall![1]!.signal!.aborted;
}

beforeEach(() => jest.useFakeTimers());
afterEach(() => jest.useRealTimers().restoreAllMocks());

describe('a silent request', () => {
  it('is given up after 35 seconds', async () => {
    const isGivenUp = ask();
    await jest.advanceTimersByTimeAsync(34_000);
    expect(isGivenUp()).toBe(false);
    await jest.advanceTimersByTimeAsync(1000);
    expect(isGivenUp()).toBe(true);
  });

  it('is kept while the server is busy, and for a moment after that', async () => {
    let isBusy = true;
    const isGivenUp = ask(async () => isBusy);
    await jest.advanceTimersByTimeAsync(10 * 35_000);
    isBusy = false;
    await jest.advanceTimersByTimeAsync(35_000 + 7000);
    expect(isGivenUp()).toBe(false);
    await jest.advanceTimersByTimeAsync(1000);
    expect(isGivenUp()).toBe(true);
  });
});
