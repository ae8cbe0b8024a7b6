import '../proposal/proposal.css';
import { useEffect, useLayoutEffect, useRef, useState, type ReactNode } from 'react';
import { count } from '#clients';
import type { ListedProposal, ProposalDetail } from '#proposals';
import { ChangesetView } from '../changeset/changeset-view';
import { LoadFailure } from '../controls/notice';
import { inbox } from '../navigation/inbox';
import { useProposal } from '../queue/pending';
import { useFailureInPlace, useIsRunning } from '../server/mutations';
import { useStore } from '../store';
import { PathChange, Text } from '../text/text';
import { Time } from '../text/time';
import { Actions, Pager } from '../proposal/actions';
import { NoteView } from '../proposal/note-view';
import { markShown, startGlance } from '../proposal/decision';
import { OperationTag } from '../proposal/labels';
import { Gone } from './gone';
import { focusReadingIfIdle } from './focus';

/** A longer summary would crowd the diffs out, so it scrolls with them. */
const MAX_TITLE_CHARACTERS = 80;

export function OpenProposal({ listed }: { listed: ListedProposal }): ReactNode {
  const { gone } = useStore(inbox);
  // The event for the person's own accept can arrive before its answer does.
  const isBeingDecided = useIsRunning(listed.id);
  return gone && !isBeingDecided ? <Gone listed={listed} /> : <Pending listed={listed} />;
}

function Pending({ listed }: { listed: ListedProposal }): ReactNode {
  const { data, error } = useProposal(listed.id);
  const { pane } = useStore(inbox);
  const failure = useFailureInPlace(listed.id, pane === 'proposal' && data !== undefined);
  const [body, setBody] = useState<HTMLDivElement | null>(null);
  useEffect(() => focusReadingIfIdle(), []);
  // The reason for a refusal is at the top, and the person may be far below it.
  useEffect(() => {
    if (failure) body?.scrollTo(0, 0);
  }, [body, failure]);
  const { path, newPath, summary, files } = listed;
  const isLong = summary !== undefined && summary.length > MAX_TITLE_CHARACTERS;

  return (
    <article className="proposal" aria-label="Open proposal">
      <Pager />
      <header>
        <h1>
          {summary === undefined ? (
            <PathChange path={path} newPath={newPath} />
          ) : (
            <Text>{isLong ? `Changes ${count(files, 'file')}` : summary}</Text>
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
      <Actions id={listed.id} proposal={data} />
      <div ref={setBody} className="proposal-body" role="region" aria-label="Change" tabIndex={0}>
        {listed.reason && (
          <blockquote className="reason">
            <Text>{listed.reason}</Text>
          </blockquote>
        )}
        {isLong && (
          <p className="long-summary">
            <Text>{summary}</Text>.
          </p>
        )}
        {data && body ? <Loaded proposal={data} scroller={body} /> : <LoadFailure error={error} />}
        {!data && !error && <p className="loading muted">Loading the change…</p>}
      </div>
    </article>
  );
}

function Loaded(props: { proposal: ProposalDetail; scroller: HTMLElement }): ReactNode {
  const { proposal, scroller } = props;
  const element = useRef<HTMLDivElement>(null);
  useLayoutEffect(() => markShown(proposal, element.current!), [proposal]);
  useLayoutEffect(startGlance, []);
  return (
    <div ref={element} className="stack">
      {proposal.operation === 'changeset' ? (
        <ChangesetView proposal={proposal} scroller={scroller} />
      ) : (
        <NoteView proposal={proposal} />
      )}
    </div>
  );
}
