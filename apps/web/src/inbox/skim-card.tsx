import { memo, useMemo, type MouseEvent, type ReactNode } from 'react';
import { count, filesToRelink, linkOverlapCaution } from '#clients';
import type { ChangesetDetail, NoteDetail, ProposalDetail } from '#proposals';
import { GroupDiff } from '../changeset/group-diff';
import { groupsOf } from '../changeset/groups';
import { LoadFailure } from '../controls/notice';
import { DiffView, useComparison } from '../diff/diff-view';
import { OperationTag, StaleTag, Title } from '../proposal/labels';
import { useProposal } from '../queue/pending';
import { Path, Text } from '../text/text';
import { moveCursor, openInFull } from '../navigation/inbox';
import type { RowProps } from './list-row';
import { SelectBox } from './select-box';

const MAX_GROUPS = 3;

export const SkimCard = memo(function SkimCard({ proposal, open, selected }: RowProps): ReactNode {
  const { data, error } = useProposal(proposal.id);
  const review = (event: MouseEvent): void => {
    event.stopPropagation();
    openInFull(proposal.id);
  };
  return (
    <div className="card skim-card" data-open={open} onClick={() => moveCursor(proposal.id)}>
      <div className="skim-head">
        <SelectBox proposal={proposal} selected={selected} />
        <div className="skim-title">
          <button
            className="plain-button"
            aria-current={open}
            title="Open in full"
            onClick={review}
          >
            <Title proposal={proposal} />
          </button>
          <span className="muted clipped">
            <Text>{[proposal.agentLabel, proposal.reason].filter(Boolean).join(' · ')}</Text>
          </span>
        </div>
        {proposal.staleReason && <StaleTag />}
        <OperationTag operation={proposal.operation} files={proposal.files} />
      </div>
      {data && <Warnings proposal={data} deletes={proposal.deletes} />}
      {data?.operation === 'changeset' && <ShortChangeset proposal={data} onOpen={review} />}
      {data && data.operation !== 'changeset' && <ShortChange proposal={data} />}
      {!data && <LoadFailure error={error} />}
      {!data && !error && <p className="skim-waiting loading muted">Loading the change…</p>}
    </div>
  );
});

function ShortChange({ proposal }: { proposal: NoteDetail }): ReactNode {
  const comparison = useComparison(proposal);
  const { newPath, before, after } = proposal;
  const { paths, omitted } = filesToRelink(proposal);
  const rewritten = paths.length + omitted;
  return (
    <>
      {newPath && (
        <p className="skim-move">
          Moves to <Path path={newPath} />
          {rewritten > 0 && `, rewriting links in ${count(rewritten, 'file')}`}
        </p>
      )}
      {(!newPath || before !== after) && (
        <DiffView comparison={comparison} layout="short" leaving={proposal.leaving} />
      )}
    </>
  );
}

function ShortChangeset(props: {
  proposal: ChangesetDetail;
  onOpen: (event: MouseEvent) => void;
}): ReactNode {
  const { proposal, onOpen } = props;
  const groups = useMemo(() => groupsOf(proposal), [proposal]);
  const more = groups.slice(MAX_GROUPS).reduce((sum, { files }) => sum + files.length, 0);
  return (
    <>
      {groups.slice(0, MAX_GROUPS).map((group) => (
        <GroupDiff
          key={group.files[0].position}
          id={proposal.id}
          group={group}
          view="short"
          heightWhileLoading={120}
        />
      ))}
      {more > 0 && (
        <button className="fold more" onClick={onOpen}>
          {count(more, 'more file')} not shown. Open in full
        </button>
      )}
    </>
  );
}

function Warnings({
  proposal,
  deletes = 0,
}: {
  proposal: ProposalDetail;
  deletes?: number;
}): ReactNode {
  const sentences = proposal.warnings.map(({ text }) => `${text}.`);
  const note = proposal.files > 1 ? 'One of its notes' : 'The note';
  if (deletes > 0) sentences.push(`Deletes ${count(deletes, 'file')}.`);
  if (proposal.overlaps.length > 0) sentences.push(`${note} is in another proposal too.`);
  if (proposal.linkOverlaps) sentences.push(`${linkOverlapCaution(proposal.linkOverlaps.length)}.`);
  if (proposal.lock) sentences.push(`${note} is locked.`);
  if (sentences.length === 0) return null;
  return (
    <p className="skim-warning">
      <Text>{sentences.join(' ')}</Text>
    </p>
  );
}
