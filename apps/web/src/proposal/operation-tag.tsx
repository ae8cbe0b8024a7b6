import type { ReactNode } from 'react';
import type { Operation } from '#proposals';

const WORDS: Record<Operation, string> = {
  create: 'New',
  modify: 'Edit',
  delete: 'Delete',
  move: 'Move',
};

export function OperationTag({ operation }: { operation: Operation }): ReactNode {
  return <span className={`tag ${operation}`}>{WORDS[operation]}</span>;
}
