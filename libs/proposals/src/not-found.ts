import type { ProposalSummary } from './proposal';
import { type Refused, refuse } from './refusal';

/** `own` are the caller's pending proposals on that path. */
export function noteNotFound(
  path: string,
  own: readonly ProposalSummary[],
  nearNames: readonly string[],
): Refused {
  return refuse('noteNotFound', `There is no note at ${path}.`, notFoundHint(own, nearNames));
}

function notFoundHint(own: readonly ProposalSummary[], nearNames: readonly string[]): string {
  const create = own.findLast(({ operation }) => operation === 'create');
  if (create) {
    return (
      `It exists only as your pending proposal ${create.id}, which has not been accepted yet. ` +
      'To build on that, pass its id as amend.'
    );
  }
  if (nearNames.length > 0) return `Notes with similar names: ${nearNames.join(', ')}`;
  return 'Find it with search_notes or list_notes.';
}

export function proposalNotFound(id: string): Refused {
  return refuse(
    'proposalNotFound',
    `There is no pending proposal ${id}.`,
    'It may have been accepted, rejected, withdrawn or re-issued. List the proposals again.',
  );
}
