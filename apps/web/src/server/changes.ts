// Every request that changes something goes through `perform`, so that its progress and its
// outcome are shown whichever view the person is in by then.
import { useLayoutEffect } from 'react';
import type { Refusal } from '#proposals';
import { queue } from '../queue/pending';
import { Store, useStore } from '../store';
import { queries } from './queries';
import { admin, refusalOf, RequestFailed } from './request';
import { session } from './session';

export interface Exchange<Answer> {
  send: () => Promise<Answer>;
  /** When the answer was lost: reads one from the server's state, or undefined if nothing changed. */
  verify: () => Promise<Answer | undefined>;
}

interface Change<Answer> extends Exchange<Answer> {
  /** What it changes. Each subject has one request at a time, and one failure. */
  subject: string;
  /** Such as "Revoking the key of Scribe". */
  progress: string;
  /** Such as "The key of Scribe was not revoked". */
  failure: string;
  onSuccess: (answer: Answer) => void | Promise<void>;
  /** Reads again what a failure is judged by. If left out, keys and locks are read either way. */
  reread?: () => Promise<unknown>;
  /** Whether the failure is still worth showing. If left out, it is until it is dismissed. */
  stillHolds?: (failure: Failure) => boolean;
}

export interface Failure extends Pick<Change<unknown>, 'subject' | 'stillHolds'> {
  title: string;
  refusal: Refusal;
  at: number;
}

interface Changes {
  /** By subject, what is being done. */
  running: ReadonlyMap<string, string>;
  failures: Failure[];
  /** The subjects whose own view is on screen and shows their failure. */
  shownInPlace: string[];
}

const ASK_AGAIN_MS = 1000;

export const changes = new Store<Changes>({ running: new Map(), failures: [], shownInPlace: [] });

queue.subscribe(endOutdatedFailures);
// The cache also reports while React renders, when no other state may change.
queries.getQueryCache().subscribe(() => queueMicrotask(endOutdatedFailures));
addEventListener('beforeunload', (event) => {
  if (changes.get().running.size > 0 && session.get().token !== null) event.preventDefault();
});

/** Resolves to whether the change was made. */
export async function perform<Answer>(change: Change<Answer>): Promise<boolean> {
  const { subject, progress, stillHolds, reread = rereadKeysAndLocks } = change;
  if (changes.get().running.has(subject)) return false;
  dismissFailure(subject);
  showProgress(subject, `${progress}…`);
  try {
    const answer = await settle(change, () =>
      showProgress(subject, `${progress}: no answer yet. Asking the server what happened…`),
    );
    await change.onSuccess(answer);
    if (!change.reread) await reread();
    return true;
  } catch (error) {
    void queries.invalidateQueries({ queryKey: ['health'] });
    await reread();
    const refusal = refusalOf(error);
    const failure = { subject, title: change.failure, refusal, at: Date.now(), stillHolds };
    changes.set({ failures: [...changes.get().failures, failure] });
    endOutdatedFailures();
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
export async function settle<Answer>(
  { send, verify }: Exchange<Answer>,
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
      // This does nothing, but the worker answers it only after the person's earlier commands.
      await admin('POST', '/reconcile', { ids: [] });
      hasCaughtUp = true;
      return await ask();
    } catch (error) {
      const { code } = refusalOf(error);
      if (code !== 'unavailable' && (hasCaughtUp || code !== 'outcomeUnknown')) throw error;
      await new Promise((resolve) => setTimeout(resolve, ASK_AGAIN_MS));
    }
  }
}

/** In the past tense, since it may be read after the server is back. */
function notTaken(): RequestFailed {
  const message = 'Lettuce could not take the request just then. Nothing has changed.';
  return new RequestFailed({ code: 'unavailable', message, hint: 'Try again.' });
}

export function showProgress(subject: string, words: string | null): void {
  const running = new Map(changes.get().running);
  if (words === null) running.delete(subject);
  else running.set(subject, words);
  changes.set({ running });
}

export function dismissFailure(subject: string): void {
  keepFailures((failure) => failure.subject !== subject);
}

function endOutdatedFailures(): void {
  keepFailures((failure) => failure.stillHolds?.(failure) ?? true);
}

function keepFailures(keep: (failure: Failure) => boolean): void {
  const failures = changes.get().failures.filter(keep);
  if (failures.length < changes.get().failures.length) changes.set({ failures });
}

export function useIsRunning(subject: string): boolean {
  return useStore(changes).running.has(subject);
}

/** For a view that shows its subject's failure itself. Once seen there, it ends with the view. */
export function useFailureInPlace(subject: string, isOnScreen = true): Failure | undefined {
  useLayoutEffect(() => {
    if (!isOnScreen) return;
    changes.set({ shownInPlace: [...changes.get().shownInPlace, subject] });
    return () => {
      dismissFailure(subject);
      changes.set({ shownInPlace: changes.get().shownInPlace.filter((one) => one !== subject) });
    };
  }, [subject, isOnScreen]);
  return useStore(changes).failures.find((failure) => failure.subject === subject);
}
