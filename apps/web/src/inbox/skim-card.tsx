import { memo, type ReactNode } from 'react';
import { FailureNotice } from '../controls/notice';
import { DiffView } from '../diff/diff-view';
import { OperationTag } from '../proposal/operation-tag';
import { cautions } from '../proposal/cautions';
import { useComparison } from '../proposal/use-comparison';
import { useProposal } from '../queue/pending';
import { go } from '../shell/route';
import { Path, Text } from '../text/text';
import { count } from '../text/wording';
import type { ProposalDetail } from '#proposals';
import { openProposal } from './inbox';
import type { RowProps } from './list-row';
import { SelectBox } from './select-box';

export const SkimCard = memo(function SkimCard({ proposal, open, selected }: RowProps): ReactNode {
  const { data, error } = useProposal(proposal.id);
  const review = (): void => {
    openProposal(proposal.id);
    go('review');
  };
  return (
    <div className="skim-card" data-open={open}>
      <div className="skim-head">
        <SelectBox proposal={proposal} selected={selected} />
        <button aria-current={open} title="Open in full" onClick={review}>
          <Path path={proposal.path} />
        </button>
        <span className="muted clipped">
          <Text>{[proposal.agentLabel, proposal.reason].filter(Boolean).join(' · ')}</Text>
        </span>
        {proposal.staleReason && <span className="tag warning">Stale</span>}
        <OperationTag operation={proposal.operation} />
      </div>
      {data && <ShortChange proposal={data} />}
      {!data && <FailureNotice error={error} />}
      {!data && !error && <div className="skim-waiting" />}
    </div>
  );
});

function ShortChange({ proposal }: { proposal: ProposalDetail }): ReactNode {
  const comparison = useComparison(proposal);
  const warnings = cautions(proposal, comparison);
  const linking = proposal.affectedLinks.length;
  if (proposal.overlaps.length > 0) warnings.push('Another proposal is on the same note.');
  if (proposal.lock) warnings.push('The note is locked.');
  if (proposal.operation === 'delete' && linking > 0) {
    warnings.push(`Leaves links dangling in ${count(linking, 'note')}.`);
  }
  return (
    <>
      {warnings.length > 0 && <p className="skim-warning">{warnings.join(' ')}</p>}
      {proposal.operation === 'move' ? (
        <p className="skim-move">
          Moves to <Path path={proposal.newPath} />
          {linking > 0 && `, rewriting links in ${count(linking, 'note')}`}
        </p>
      ) : (
        <DiffView comparison={comparison} layout="short" />
      )}
    </>
  );
}
