import type { VaultFacts } from './decide/facts';
import { type Refused, refuse } from './refusal';

export function noteNotFound(path: string, vault: VaultFacts): Refused {
  return refuse('noteNotFound', `There is no note at ${path}.`, notFoundHint(path, vault));
}

function notFoundHint(path: string, vault: VaultFacts): string {
  const create = vault.pendingOn(path).findLast(({ operation }) => operation === 'create');
  if (create) {
    return (
      `It exists only as your pending proposal ${create.id}, which has not been accepted yet. ` +
      'To build on that, pass its id as amend.'
    );
  }
  const nearNames = vault.nearNames(path);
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
