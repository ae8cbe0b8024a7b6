// How a proposal is named and tagged wherever it is listed.
import type { ReactNode } from 'react';
import { count, number } from '#clients';
import type { ListedProposal, Operation } from '#proposals';
import { Path, Text } from '../text/text';

export const OPERATION_NAMES: Record<Operation, string> = {
  create: 'New',
  modify: 'Edit',
  delete: 'Delete',
  move: 'Move',
  changeset: 'Changeset',
};

/** What a proposal goes by in a list: its note's path, or a changeset's summary. */
export function Title({
  proposal,
}: {
  proposal: Pick<ListedProposal, 'path' | 'summary'>;
}): ReactNode {
  if (proposal.summary === undefined) return <Path path={proposal.path} />;
  return (
    <span className="summary">
      <Text>{proposal.summary}</Text>
    </span>
  );
}

/** The title as plain text, for use in a sentence. */
export function nameOf({ summary, path }: ListedProposal): string {
  return summary === undefined ? path : `“${summary}”`;
}

/** Given `files`, a changeset shows their number in place of its name. */
export function OperationTag(props: { operation: Operation; files?: number }): ReactNode {
  const { operation, files } = props;
  return (
    <span className={`tag ${operation}`}>
      {operation === 'changeset' && files ? count(files, 'file') : OPERATION_NAMES[operation]}
    </span>
  );
}

export function StaleTag(): ReactNode {
  return <span className="tag warning">Stale</span>;
}

export function LineCounts({ added, removed }: { added: number; removed: number }): ReactNode {
  return (
    <>
      {added > 0 && (
        <span className="lines-added" title="Lines added">
          +{number(added)}
        </span>
      )}
      {removed > 0 && (
        <span className="lines-removed" title="Lines removed">
          −{number(removed)}
        </span>
      )}
    </>
  );
}
