// Every request that changes something goes through `perform`, so that its progress and its
// outcome are shown whichever view the person is in by then.
import { useLayoutEffect } from 'react';
import type { Refusal } from '#proposals';
import { Store, useStore } from '../store';
import { queries } from './queries';
import { awaitEarlierCommands, refusalOf, RequestFailed } from './request';
import { session } from './session';

export interface VerifiableRequest<Answer> {
  send: () => Promise<Answer>;
  /** When the answer was lost: reads one from the server's state, or undefined if nothing changed. */
  verify: () => Promise<Answer | undefined>;
}

interface Mutation<Answer> extends VerifiableRequest<Answer> {
  /** What is changed, such as a proposal. A subject has one request at a time, and one failure. */
  subject: string;
  /** What was asked for, where a subject has several kinds of request. */
  intent?: string;
  /** Such as "Revoking the key of Scribe". */
  progress: string;
  /** Such as "The key of Scribe was not revoked". */
  failure: string;
  onSuccess: (answer: Answer) => void | Promise<void>;
  /**
   * Run after a failure, to refetch what `stillHolds` reads. Without it, keys and locks are
   * refetched, after a success too.
   */
  reread?: () => Promise<unknown>;
  /** Whether the failure is still worth showing. If left out, it is until it is dismissed. */
  stillHolds?: (failure: Failure) => boolean;
  /** What the failure's notice offers, where nothing else on the page could ask again. */
  remedy?: (refusal: Refusal) => Remedy;
}

interface Remedy {
  name: string;
  run: () => unknown;
}

export interface Failure extends Pick<Mutation<unknown>, 'subject' | 'intent' | 'stillHolds'> {
  title: string;
  refusal: Refusal;
  at: number;
  remedy?: Remedy;
}

interface Mutations {
  /** By subject, what is being done. */
  running: ReadonlyMap<string, string>;
  failures: Failure[];
  /** The subjects whose own view is on screen and shows their failure. */
  shownInPlace: string[];
}

const ASK_AGAIN_MS = 1000;

export const mutations = new Store<Mutations>({
  running: new Map(),
  failures: [],
  shownInPlace: [],
});

// Deferred, because the query cache also notifies during a render, when no state may be set.
queries.getQueryCache().subscribe(() => queueMicrotask(endOutdatedFailures));
addEventListener('beforeunload', (event) => {
  if (mutations.get().running.size > 0 && session.get().token !== null) event.preventDefault();
});

/** Resolves to whether the change was made. */
export async function perform<Answer>(mutation: Mutation<Answer>): Promise<boolean> {
  const { subject, intent, progress, stillHolds, reread = rereadKeysAndLocks } = mutation;
  if (mutations.get().running.has(subject)) return false;
  dismissFailure(subject);
  showProgress(subject, `${progress}…`);
  try {
    const answer = await sendAndVerify(mutation, () =>
      showProgress(subject, `${progress}: no answer yet. Asking the server what happened…`),
    );
    await mutation.onSuccess(answer);
    if (!mutation.reread) await reread();
    return true;
  } catch (error) {
    void queries.invalidateQueries({ queryKey: ['health'] });
    await reread();
    const refusal = refusalOf(error);
    const remedy = mutation.remedy?.(refusal);
    showFailure({ subject, intent, title: mutation.failure, refusal, stillHolds, remedy });
    return false;
  } finally {
    showProgress(subject, null);
  }
}

function rereadKeysAndLocks(): Promise<unknown> {
  return Promise.all(
    ['keys', 'locks'].map((name) => queries.invalidateQueries({ queryKey: [name] })),
  );
}

/** Sends a request. If its answer is lost, asks the server what happened until it can say. */
export async function sendAndVerify<Answer>(
  { send, verify }: VerifiableRequest<Answer>,
  onLost: () => void,
): Promise<Answer> {
  try {
    return await send();
  } catch (error) {
    const { code } = refusalOf(error);
    if (code === 'unavailable') throw notTaken();
    if (code !== 'outcomeUnknown') throw error;
  }
  onLost();
  const answer = await askUntilAnswered(verify);
  if (answer === undefined) throw notTaken();
  return answer;
}

export async function askUntilAnswered<Answer>(ask: () => Promise<Answer>): Promise<Answer> {
  for (;;) {
    let hasCaughtUp = false;
    try {
      await awaitEarlierCommands();
      hasCaughtUp = true;
      return await ask();
    } catch (error) {
      const { code } = refusalOf(error);
      if (code !== 'unavailable' && (hasCaughtUp || code !== 'outcomeUnknown')) throw error;
      await new Promise((resolve) => setTimeout(resolve, ASK_AGAIN_MS));
    }
  }
}

/** The message is in the past tense, since it may be read after the server is back. */
function notTaken(): RequestFailed {
  const message = 'Lettuce could not take the request just then. Nothing has changed.';
  return new RequestFailed({ code: 'unavailable', message, hint: 'Try again.' });
}

export function showProgress(subject: string, words: string | null): void {
  const running = new Map(mutations.get().running);
  if (words === null) running.delete(subject);
  else running.set(subject, words);
  mutations.set({ running });
}

export function showFailure(failure: Omit<Failure, 'at'>): void {
  dismissFailure(failure.subject);
  mutations.set({ failures: [...mutations.get().failures, { ...failure, at: Date.now() }] });
  endOutdatedFailures();
}

export function findFailure(subject: string, { failures } = mutations.get()): Failure | undefined {
  return failures.find((failure) => failure.subject === subject);
}

export function dismissFailure(subject: string): void {
  keepFailures((failure) => failure.subject !== subject);
}

export function endOutdatedFailures(): void {
  keepFailures((failure) => failure.stillHolds?.(failure) ?? true);
}

function keepFailures(keep: (failure: Failure) => boolean): void {
  const failures = mutations.get().failures.filter(keep);
  if (failures.length < mutations.get().failures.length) mutations.set({ failures });
}

export function useIsRunning(subject: string): boolean {
  return useStore(mutations).running.has(subject);
}

/** For a view that shows its subject's failure itself. Leaving the view dismisses the failure. */
export function useFailureInPlace(subject: string, isOnScreen = true): Failure | undefined {
  useLayoutEffect(() => {
    if (!isOnScreen) return;
    mutations.set({ shownInPlace: [...mutations.get().shownInPlace, subject] });
    return () => {
      dismissFailure(subject);
      mutations.set({
        shownInPlace: mutations.get().shownInPlace.filter((one) => one !== subject),
      });
    };
  }, [subject, isOnScreen]);
  return findFailure(subject, useStore(mutations));
}
