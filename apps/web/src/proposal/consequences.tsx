import { useMemo, type ReactNode } from 'react';
import type { NoteDetail, ProposalDetail } from '#proposals';
import { Dialog } from '../controls/dialog';
import { Notice } from '../controls/notice';
import { SomeOf } from '../controls/some-of';
import type { Comparison } from '../diff/compare';
import { openProposal } from '../inbox/inbox';
import { queue } from '../queue/pending';
import { useStore } from '../store';
import { Path, Text } from '../text/text';
import { count } from '../text/wording';
import { cautions, revealCaution } from './cautions';
import { decision } from './decision';
import { Links } from './links';

/** What accepting would do beyond what the diff makes plain. */
export function Consequences(props: { proposal: NoteDetail; comparison: Comparison }): ReactNode {
  const { proposal, comparison } = props;
  const sentences = useMemo(() => cautions(proposal, comparison), [proposal, comparison]);
  return (
    <>
      <RevealedTo proposal={proposal} />
      {sentences.map((sentence) => (
        <Notice key={sentence} tone="warning" title={sentence} />
      ))}
      <Overlaps proposal={proposal} />
      <Links proposal={proposal} />
    </>
  );
}

export function RevealedTo({ proposal }: { proposal: ProposalDetail }): ReactNode {
  const { revealedTo } = proposal;
  if (revealedTo.length === 0) return null;
  return (
    <Notice tone="warning" title={revealCaution(revealedTo)}>
      <SomeOf items={revealedTo}>{(label) => <Text>{label}</Text>}</SomeOf>
    </Notice>
  );
}

export function Overlaps({ proposal }: { proposal: ProposalDetail }): ReactNode {
  const wanted = new Set(proposal.overlaps);
  const place = proposal.files > 1 ? 'these files' : 'this note';
  const others = useStore(queue).proposals.filter(({ id }) => wanted.has(id));
  if (others.length === 0) return null;
  return (
    <Notice tone="warning" title={`Overlaps ${count(others.length, 'other proposal')} on ${place}`}>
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

export function UnrewrittenLinks(): ReactNode {
  const { unrewritten } = useStore(decision);
  const close = (): void => decision.set({ unrewritten: null });
  if (!unrewritten) return null;
  return (
    <Dialog title="Accepted, but some links were not rewritten" onClose={close}>
      <p>These files could not be changed, so their links may still use an old name:</p>
      <SomeOf items={unrewritten.skipped}>{(path) => <Path path={path} />}</SomeOf>
      <div className="buttons">
        <button onClick={close}>Close</button>
      </div>
    </Dialog>
  );
}
