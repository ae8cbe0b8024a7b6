import type { ReactNode } from 'react';
import type { Operation } from '#proposals';
import { count } from '../text/wording';

export const OPERATION_NAMES: Record<Operation, string> = {
  create: 'New',
  modify: 'Edit',
  delete: 'Delete',
  move: 'Move',
  changeset: 'Changeset',
};

/** Given `files`, a changeset shows their number in place of its name. */
export function OperationTag(props: { operation: Operation; files?: number }): ReactNode {
  const { operation, files } = props;
  return (
    <span className={`tag ${operation}`}>
      {operation === 'changeset' && files ? count(files, 'file') : OPERATION_NAMES[operation]}
    </span>
  );
}
