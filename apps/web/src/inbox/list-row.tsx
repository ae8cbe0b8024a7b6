import { memo, type ReactNode } from 'react';
import type { ListedProposal } from '#proposals';
import { OperationTag, StaleTag, Title } from '../proposal/labels';
import { Text } from '../text/text';
import { Time } from '../text/time';
import { openProposal } from '../navigation/inbox';
import { SelectBox } from './select-box';

export interface RowProps {
  proposal: ListedProposal;
  open: boolean;
  selected: boolean;
}

export const ListRow = memo(function ListRow({ proposal, open, selected }: RowProps): ReactNode {
  const [gravest, ...others] = proposal.warnings ?? [];
  return (
    <div className="list-row" data-open={open}>
      <SelectBox proposal={proposal} selected={selected} />
      <button
        className="plain-button"
        aria-current={open}
        onClick={() => openProposal(proposal.id)}
      >
        <span className="line">
          <Title proposal={proposal} />
          {proposal.staleReason && <StaleTag />}
          <OperationTag operation={proposal.operation} files={proposal.files} />
        </span>
        <span className="line muted">
          <span className="clipped">
            <span className="agent">
              <Text>{proposal.agentLabel}</Text>
            </span>
            {proposal.reason && (
              <>
                {' · '}
                <Text>{proposal.reason}</Text>
              </>
            )}
          </span>
          <Time at={proposal.timestamp} short />
        </span>
        {gravest && (
          <span className="line warned">
            <span className="clipped">
              <Text>{gravest.text}</Text>
            </span>
            {others.length > 0 && <span className="tag warning">+{others.length}</span>}
          </span>
        )}
      </button>
    </div>
  );
});
