import type { ReactNode } from 'react';
import type { ListedProposal } from '#proposals';
import { Path, Text } from '../text/text';

/** What a proposal goes by in a list: its note's path, or a changeset's summary. */
export function Title({ proposal }: { proposal: ListedProposal }): ReactNode {
  if (proposal.summary === undefined) return <Path path={proposal.path} />;
  return (
    <span className="summary">
      <Text>{proposal.summary}</Text>
    </span>
  );
}
