import './consent.css';
import { useQuery } from '@tanstack/react-query';
import { useState, type ReactNode } from 'react';
import { LABEL, sameLabel, type ConsentAnswer, type ConsentRequest } from '#proposals';
import { fetchKeys, useKeys, type Key } from '../server/keys';
import {
  BLANK_KEY,
  countProposals,
  AccessSummary,
  NewKeyFields,
  useLeftProposals,
  type KeyDraft,
} from '../agents/key-fields';
import { Action } from '../controls/action';
import { Blank } from '../controls/blank';
import { FailureNotice, LoadFailure, Notice, Sentence } from '../controls/notice';
import { Toast } from '../controls/toast';
import { perform, useFailureInPlace, useIsRunning } from '../server/mutations';
import { queries, useHealth } from '../server/queries';
import { admin, refusalOf } from '../server/request';
import { HealthBanner } from '../controls/health-banner';
import { Text } from '../text/text';

type Verdict = 'allow' | 'deny';
type ChosenKey = KeyDraft | { label: string; existing: true };

const SUBJECT = 'consent';
const WATCH_MS = 3000;

/** The request that the browser was sent here to answer, if any. */
export const consentId = new URLSearchParams(location.search).get('consent');

const route = `/consents/${encodeURIComponent(consentId ?? '')}`;

function fetchRequest(): Promise<ConsentRequest> {
  return admin('GET', route);
}

/** A label that has no key and no proposals. It is the host's, since a client can take any name. */
async function suggestLabel({ redirectHost, isLoopback }: ConsentRequest): Promise<string> {
  const name = !isLoopback && LABEL.test(`${redirectHost} 99`) ? redirectHost : 'New client';
  const { keys } = await fetchKeys();
  for (let n = 1; ; n += 1) {
    const label = n === 1 ? name : `${name} ${n}`;
    const hasKey = keys.some((key) => sameLabel(key.label, label));
    if (!hasKey && (await countProposals(label)) === 0) return label;
  }
}

/** Resolves to where the browser goes next, or to undefined if the answer was not taken. */
async function answer(verdict: Verdict, key: ChosenKey): Promise<string | undefined> {
  const body = verdict === 'allow' ? { ...key, label: key.label.trim() } : {};
  const send = (): Promise<ConsentAnswer> => admin('POST', `${route}/${verdict}`, body);
  let returnTo: string | undefined;
  await perform({
    subject: SUBJECT,
    progress: verdict === 'allow' ? 'Allowing the client' : 'Denying the client',
    failure: 'The client has no access',
    send,
    // An answer that was taken can be sent again, and gives the same address.
    verify: async () =>
      verdict === 'deny' || (await fetchRequest()).allowedAs ? send() : undefined,
    onSuccess: (taken) => void (returnTo = taken.returnTo),
    refetchOnFailure: () => queries.invalidateQueries(),
  });
  return returnTo;
}

export function ConsentPage(): ReactNode {
  const [outcome, setOutcome] = useState<Verdict>();
  const isAnswering = useIsRunning(SUBJECT);
  // Another tab can answer the request or replace it, and it expires.
  const request = useQuery({
    queryKey: ['consent'],
    queryFn: fetchRequest,
    refetchInterval: WATCH_MS,
    enabled: !outcome,
  });
  const label = useQuery({
    queryKey: ['consent', 'label'],
    queryFn: () => suggestLabel(request.data!),
    enabled: request.data !== undefined,
    staleTime: Infinity,
  });
  const keys = useKeys();
  useHealth();
  const error = request.error ?? label.error ?? keys.error;
  let page;
  if (outcome && request.data) {
    page = (
      <Blank title={outcome === 'allow' ? 'Allowed' : 'Denied'} leaf>
        <p role="status">
          Returning to <Text>{request.data.redirectHost}</Text>…
        </p>
      </Blank>
    );
  } else if (error && refusalOf(error).code === 'consentNotFound' && !isAnswering) {
    const { message, hint } = refusalOf(error);
    page = (
      <Blank title="There is nothing to allow" leaf>
        <p>
          <Sentence>{`${message} ${hint}`}</Sentence>
        </p>
        <p>If another tab has a newer request, answer that one.</p>
        <a href="/#/agents">See your agents</a>
      </Blank>
    );
  } else if (request.data && label.data && keys.data) {
    page = (
      <Consent
        request={request.data}
        label={label.data}
        keys={keys.data.keys}
        onAnswered={setOutcome}
      />
    );
  } else {
    page = (
      <Blank title={error ? 'The request could not be read' : 'Loading…'}>
        <LoadFailure error={error} />
      </Blank>
    );
  }
  return (
    <main>
      <HealthBanner />
      {page}
      <Toast />
    </main>
  );
}

interface ConsentProps {
  request: ConsentRequest;
  /** The label that the form starts with. */
  label: string;
  keys: Key[];
  onAnswered: (verdict: Verdict) => void;
}

function Consent({ request, label, keys, onAnswered }: ConsentProps): ReactNode {
  const { clientName, redirectHost, isLoopback, allowedAs } = request;
  const [draft, setDraft] = useState({ ...BLANK_KEY, label });
  // The label of the existing key that the client is to use as it is. Empty for a new key.
  const [chosen, setChosen] = useState('');
  const picked = allowedAs ?? chosen;
  const pickedKey = keys.find((key) => key.label === picked);
  const left = useLeftProposals(picked ? '' : draft.label);
  const isIncomplete = !picked && (draft.label.trim() === '' || (left > 0 && !draft.takeOver));
  const [sending, setSending] = useState<Verdict>();
  const failure = useFailureInPlace(SUBJECT);
  const decide = async (verdict: Verdict): Promise<void> => {
    setSending(verdict);
    const returnTo = await answer(verdict, picked ? { label: picked, existing: true } : draft);
    setSending(undefined);
    if (!returnTo) return;
    onAnswered(verdict);
    location.replace(returnTo);
  };

  return (
    <div className="consent">
      <h1>Let this client into your vault?</h1>
      <dl>
        <dt>It calls itself</dt>
        <dd>{clientName ? <Text>{clientName}</Text> : 'Nothing'}</dd>
        <dt>Access goes to</dt>
        <dd className="host">
          <Text>{redirectHost}</Text>
        </dd>
      </dl>
      <p className="muted">
        A client can take any name. Allow it only if you have just started connecting it, and{' '}
        {isLoopback
          ? 'it runs on this device: that address is open to any program here.'
          : 'that address is the one you expect.'}
      </p>
      {allowedAs ? (
        <Notice tone="plain" title={<>You have allowed it, as {allowedAs}</>} />
      ) : (
        <fieldset className="card new-key" disabled={sending !== undefined}>
          <label className="field">
            It acts as
            <select value={picked} onChange={({ target }) => setChosen(target.value)}>
              <option value="">A new key</option>
              {keys.map((key) => (
                <option key={key.label} value={key.label}>
                  The key of {key.label}
                </option>
              ))}
              {picked && !pickedKey && <option value={picked}>{picked} (revoked)</option>}
            </select>
          </label>
          {!picked && <NewKeyFields draft={draft} leftProposals={left} onChange={setDraft} />}
          {pickedKey && (
            <AccessSummary access={pickedKey} missingFolders={pickedKey.missingFolders}>
              It shares this key’s proposals with whoever has the key now.{' '}
            </AccessSummary>
          )}
        </fieldset>
      )}
      <FailureNotice failure={failure} />
      <div className="buttons">
        {!allowedAs && (
          <Action
            local
            busy={sending === 'deny'}
            disabled={sending === 'allow'}
            onClick={() => void decide('deny')}
          >
            Deny
          </Action>
        )}
        <Action
          className="primary"
          busy={sending === 'allow'}
          disabled={sending === 'deny' || isIncomplete}
          onClick={() => void decide('allow')}
        >
          {allowedAs ? 'Continue' : 'Allow'}
        </Action>
      </div>
    </div>
  );
}
