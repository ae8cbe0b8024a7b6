// Every request that changes something goes through `perform`, so that its progress and its
// outcome are shown whichever view the person is in by then.
import { useLayoutEffect } from 'react';
import type { Refusal } from '#proposals';
import { Store, useStore } from '../store';
import { sendAndVerify, type VerifiableRequest } from './lost-answers';
import { queries, refetch } from './queries';
import { refusalOf } from './request';
import { session } from './session';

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
  /** Refetches what `stillHolds` reads. Without it, keys and locks are, whatever the outcome. */
  refetchOnFailure?: () => Promise<unknown>;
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
  const { subject, intent, progress, stillHolds } = mutation;
  if (mutations.get().running.has(subject)) return false;
  dismissFailure(subject);
  showProgress(subject, `${progress}…`);
  try {
    const answer = await sendAndVerify(mutation, () =>
      showProgress(subject, `${progress}: no answer yet. Asking the server what happened…`),
    );
    await mutation.onSuccess(answer);
    if (!mutation.refetchOnFailure) await refetchKeysAndLocks();
    return true;
  } catch (error) {
    void refetch('health');
    await (mutation.refetchOnFailure ?? refetchKeysAndLocks)();
    const refusal = refusalOf(error);
    const remedy = mutation.remedy?.(refusal);
    showFailure({ subject, intent, title: mutation.failure, refusal, stillHolds, remedy });
    return false;
  } finally {
    showProgress(subject, null);
  }
}

function refetchKeysAndLocks(): Promise<unknown> {
  return Promise.all([refetch('keys'), refetch('locks')]);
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
