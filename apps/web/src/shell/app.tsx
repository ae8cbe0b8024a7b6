import './shell.css';
import { useEffect, useRef, type ReactNode } from 'react';
import { AgentsPage } from '../agents/agents-page';
import { IssuedKeyDialog } from '../agents/connect-dialog';
import { undecided, useKeys } from '../server/keys';
import { useLocks } from '../server/locks';
import { reportInterruptedBatch } from '../batch/batch';
import { BatchDialog } from '../batch/batch-dialog';
import { ReportBanner } from '../batch/batch-report';
import { consentId, ConsentPage } from '../consent/consent-page';
import { Action } from '../controls/action';
import { Blank } from '../controls/blank';
import { FailureNotice, LoadFailure } from '../controls/notice';
import { Toast } from '../controls/toast';
import { inbox, lookForProposal } from '../navigation/inbox';
import { InboxPage } from '../inbox/inbox-page';
import { RevealQuestion } from '../proposal/reveal-question';
import { UnrewrittenLinks } from '../proposal/unrewritten-links';
import { refetchAll, stayLive } from '../queue/live';
import { queue, refetchWhere } from '../queue/pending';
import { mutations, dismissFailure } from '../server/mutations';
import { useHealth } from '../server/queries';
import { session } from '../server/session';
import { useStore } from '../store';
import { UndoBar } from '../undo/undo-bar';
import { addressOf } from '../navigation/address';
import { HealthBanner } from '../controls/health-banner';
import { SignIn } from './sign-in';
import { TopBar } from './top-bar';

export function App(): ReactNode {
  const { token } = useStore(session);
  if (token === null) return <SignIn />;
  return consentId === null ? <SignedIn key={token} /> : <ConsentPage key={token} />;
}

function SignedIn(): ReactNode {
  const { view, sought } = useStore(inbox);
  const { loaded, failure, proposals } = useStore(queue);
  const unreachable = useHealth().isError;
  useEffect(() => stayLive(), []);
  useLocksAndRules();
  useEffect(() => void (sought?.id && lookForProposal(sought.id)), [sought?.id]);
  useEffect(() => void reportInterruptedBatch(), []);
  useEffect(() => {
    document.title = proposals.length > 0 ? `(${proposals.length}) Lettuce` : 'Lettuce';
  }, [proposals.length]);

  // The agents view stays, because it may hold a form that is half filled in.
  const nothingToShow = unreachable && proposals.length === 0 && view !== 'agents';
  let page;
  if (nothingToShow) {
    page = (
      <Blank title="Lettuce is not answering">
        <p>
          Start it with <code>lettuce serve</code> and your vault’s folder. This page carries on by
          itself once it is back.
        </p>
      </Blank>
    );
  } else if (view === 'agents') page = <AgentsPage />;
  else if (loaded !== 'no') page = <InboxPage skim={view === 'skim'} />;
  else {
    page = (
      <Blank title={failure ? 'The proposals could not be read' : 'Loading…'}>
        <LoadFailure error={failure} />
      </Blank>
    );
  }
  return (
    <>
      <TopBar />
      <main>
        {!nothingToShow && <HealthBanner />}
        {view !== 'agents' && <StillHiddenLink />}
        <ReportBanner />
        <UndoBar />
        <FailuresElsewhere />
        {page}
        <BatchDialog />
        <RevealQuestion />
        <IssuedKeyDialog />
        <UnrewrittenLinks />
        <Toast />
      </main>
    </>
  );
}

/** Refetches what depends on locks or on keys' access when those change. */
function useLocksAndRules(): void {
  const locks = JSON.stringify(useLocks().data?.locks);
  const rules = JSON.stringify(
    useKeys().data?.keys.map((key) => [
      key.label,
      key.mode,
      key.rules,
      key.missingFolders,
      key.stillHidden.length,
      undecided(key).length,
    ]),
  );
  const earlierRules = useRef(rules);
  useEffect(() => void refetchWhere('proposal', () => true), [locks]);
  useEffect(() => {
    if (earlierRules.current !== undefined) void refetchAll();
    earlierRules.current = rules;
  }, [rules]);
}

function StillHiddenLink(): ReactNode {
  if (!useKeys().data?.keys.some((key) => undecided(key).length > 0)) return null;
  return (
    <p className="banner warning">
      <a href={addressOf({ view: 'agents' })}>Choose what stays hidden</a>
    </p>
  );
}

/** The failures of mutations whose own view is not on screen. */
function FailuresElsewhere(): ReactNode {
  const { failures, shownInPlace } = useStore(mutations);
  const elsewhere = failures.filter(({ subject }) => !shownInPlace.includes(subject));
  if (elsewhere.length === 0) return null;
  return (
    <div className="failures stack">
      {elsewhere.map((failure) => (
        <FailureNotice key={failure.subject} failure={failure}>
          <div className="buttons">
            {failure.remedy && <Action onClick={failure.remedy.run}>{failure.remedy.name}</Action>}
            <button onClick={() => dismissFailure(failure.subject)}>Dismiss</button>
          </div>
        </FailureNotice>
      ))}
    </div>
  );
}
