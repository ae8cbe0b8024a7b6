import { useMemo, type ReactNode } from 'react';
import type { ProposalDetail } from '#proposals';
import { Dialog } from '../controls/dialog';
import { Notice } from '../controls/notice';
import { SomeOf } from '../controls/some-of';
import type { Comparison } from '../diff/compare';
import { openProposal } from '../inbox/inbox';
import { queue } from '../queue/pending';
import { useStore } from '../store';
import { Path, Text } from '../text/text';
import { count } from '../text/wording';
import { cautions } from './cautions';
import { decision } from './decision';

/** What accepting would do beyond what the diff makes plain. */
export function Consequences(props: {
  proposal: ProposalDetail;
  comparison: Comparison;
}): ReactNode {
  const { proposal, comparison } = props;
  const sentences = useMemo(() => cautions(proposal, comparison), [proposal, comparison]);
  return (
    <>
      {sentences.map((sentence) => (
        <Notice key={sentence} tone="warning" title={sentence} />
      ))}
      {proposal.overlaps.length > 0 && <Overlaps ids={proposal.overlaps} />}
      {(proposal.operation === 'move' || proposal.operation === 'delete') && (
        <AffectedLinks proposal={proposal} />
      )}
    </>
  );
}

function Overlaps({ ids }: { ids: string[] }): ReactNode {
  const wanted = new Set(ids);
  const others = useStore(queue).proposals.filter(({ id }) => wanted.has(id));
  if (others.length === 0) return null;
  return (
    <Notice
      tone="warning"
      title={`Overlaps ${count(others.length, 'other proposal')} on this note`}
    >
      <p>Accepting one makes the rest stale, until they are refreshed.</p>
      <SomeOf items={others} first={3}>
        {({ id, agentLabel, reason, tool }) => (
          <button className="link" onClick={() => openProposal(id)}>
            <Text>{agentLabel}</Text>: <Text>{reason ?? tool}</Text>
          </button>
        )}
      </SomeOf>
    </Notice>
  );
}

function AffectedLinks({ proposal }: { proposal: ProposalDetail }): ReactNode {
  const { operation, affectedLinks, incomplete } = proposal;
  const any = affectedLinks.length > 0;
  const notes = count(affectedLinks.length, 'note');
  const deleting = operation === 'delete';
  const title = deleting
    ? any
      ? `Links in ${notes} will be left dangling`
      : 'No link will be left dangling'
    : any
      ? `Links in ${notes} will be rewritten`
      : 'No link needs rewriting';
  return (
    <Notice
      tone={deleting && any ? 'warning' : 'plain'}
      title={incomplete && !any ? 'No affected link found so far' : title}
    >
      {any && <SomeOf items={affectedLinks}>{(path) => <Path path={path} />}</SomeOf>}
      {incomplete && <p>The vault is still being indexed, so there may be more.</p>}
      {deleting && <p>The note goes to the vault’s .trash folder.</p>}
    </Notice>
  );
}

export function UnrewrittenLinks(): ReactNode {
  const { unrewritten } = useStore(decision);
  const close = (): void => decision.set({ unrewritten: null });
  if (!unrewritten) return null;
  return (
    <Dialog title="Moved, but some links were not rewritten" onClose={close}>
      <p>
        These files could not be changed, so their links may not lead to{' '}
        <Path path={unrewritten.path} />:
      </p>
      <SomeOf items={unrewritten.skipped}>{(path) => <Path path={path} />}</SomeOf>
      <div className="buttons">
        <button onClick={close}>Close</button>
      </div>
    </Dialog>
  );
}
