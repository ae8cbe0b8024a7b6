import './shell.css';
import { useEffect, type ReactNode } from 'react';
import { AgentsPage } from '../agents/agents-page';
import { Blank } from '../controls/blank';
import { FailureNotice } from '../controls/notice';
import { Toast } from '../controls/toast';
import { followLink } from '../inbox/inbox';
import { InboxPage } from '../inbox/inbox-page';
import { UnrewrittenLinks } from '../proposal/consequences';
import { stayLive } from '../queue/live';
import { queue } from '../queue/pending';
import { useHealth } from '../server/queries';
import { session } from '../server/session';
import { useStore } from '../store';
import { HealthBanner } from './health-banner';
import { route } from './route';
import { SignIn } from './sign-in';
import { TopBar } from './top-bar';

export function App(): ReactNode {
  const { token } = useStore(session);
  return token === null ? <SignIn /> : <SignedIn key={token} />;
}

function SignedIn(): ReactNode {
  const { view, linkedId } = useStore(route);
  const { loaded, failure, proposals } = useStore(queue);
  const unreachable = useHealth().isError;
  useEffect(() => stayLive(), []);
  useEffect(() => void followLink(linkedId), [linkedId]);
  useEffect(() => {
    document.title = proposals.length > 0 ? `(${proposals.length}) Lettuce` : 'Lettuce';
  }, [proposals.length]);

  // The agents view stays, because it may be showing a key that cannot be shown again.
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
        <FailureNotice error={failure} />
      </Blank>
    );
  }
  return (
    <>
      <TopBar />
      <main>
        {!nothingToShow && <HealthBanner />}
        {page}
        <UnrewrittenLinks />
        <Toast />
      </main>
    </>
  );
}
