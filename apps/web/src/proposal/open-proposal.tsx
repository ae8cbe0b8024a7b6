import './proposal.css';
import { useEffect, useLayoutEffect, useRef, type ReactNode } from 'react';
import type { ListedProposal, ProposalDetail } from '#proposals';
import { Blank } from '../controls/blank';
import { FailureNotice } from '../controls/notice';
import { inbox, step } from '../inbox/inbox';
import { useProposal } from '../queue/pending';
import { useStore } from '../store';
import { Path, Text } from '../text/text';
import { Time } from '../text/time';
import { Actions, Pager } from './actions';
import { ChangeView } from './change-view';
import { Consequences } from './consequences';
import { decision, markShown, startGlance } from './decision';
import { Obstacles } from './obstacles';
import { OperationTag } from './operation-tag';
import { useComparison } from './use-comparison';

export function OpenProposal({ listed }: { listed: ListedProposal }): ReactNode {
  const { gone } = useStore(inbox);
  const { busy } = useStore(decision);
  // The event for the person's own accept can arrive before its answer does.
  if (!gone || busy === listed.id) return <Pending listed={listed} />;
  return (
    <Blank title="This proposal is no longer pending">
      <p>Its agent withdrew or replaced it, or it was resolved somewhere else.</p>
      <button onClick={() => step(1)}>
        Open the next <kbd aria-hidden>j</kbd>
      </button>
    </Blank>
  );
}

function Pending({ listed }: { listed: ListedProposal }): ReactNode {
  const { data, error } = useProposal(listed.id);
  const body = useRef<HTMLDivElement>(null);
  // So that Space and the arrow keys scroll the change, unless the person is using a control.
  useEffect(() => {
    if (!document.activeElement?.matches('select, :focus-visible')) body.current?.focus();
  }, []);

  return (
    <article className="proposal" aria-label="Open proposal">
      <Pager />
      <header>
        <h1>
          <Path path={listed.path} />
          {listed.newPath && (
            <>
              <span className="muted"> → </span>
              <Path path={listed.newPath} />
            </>
          )}
        </h1>
        <p className="byline">
          <OperationTag operation={listed.operation} />
          <span>
            <span className="agent">
              <Text>{listed.agentLabel}</Text>
            </span>{' '}
            proposed this <Time at={listed.timestamp} /> with <Text>{listed.tool}</Text>
          </span>
        </p>
      </header>
      <Actions proposal={data} />
      <div ref={body} className="proposal-body" role="region" aria-label="Change" tabIndex={0}>
        {listed.reason && (
          <blockquote className="reason">
            <Text>{listed.reason}</Text>
          </blockquote>
        )}
        {data ? <Loaded proposal={data} /> : <FailureNotice error={error} />}
      </div>
    </article>
  );
}

function Loaded({ proposal }: { proposal: ProposalDetail }): ReactNode {
  const comparison = useComparison(proposal);
  const element = useRef<HTMLDivElement>(null);
  useLayoutEffect(() => markShown(proposal, element.current!), [proposal]);
  useLayoutEffect(startGlance, []);
  return (
    <div ref={element} className="stack">
      <Obstacles proposal={proposal} />
      <Consequences proposal={proposal} comparison={comparison} />
      <ChangeView proposal={proposal} comparison={comparison} />
    </div>
  );
}
