import { carryOver } from '../merge';
import type { Change, Proposal } from '../proposal';
import { type Inspection, targetFault } from '../staleness';
import { fitsInNote } from './draft';

/** What a stale proposal comes to on the notes as they are now. */
export function carry(
  proposal: Proposal,
  { staleReason, note, destination }: Inspection,
): Change | 'alreadyApplied' | 'conflict' {
  if (staleReason === 'invalidPath') return 'conflict';
  const text = note.kind === 'present' ? note.text : undefined;
  const edited = staleReason === 'contentDrifted' && text !== undefined;
  const { path } = proposal;
  switch (proposal.operation) {
    case 'create':
      return text === proposal.after ? 'alreadyApplied' : 'conflict';
    case 'delete':
      return note.kind === 'absent' ? 'alreadyApplied' : 'conflict';
    case 'move': {
      const { newPath, before } = proposal;
      if (!destination) return 'conflict';
      if (edited && !targetFault(newPath, destination, 'destinationOccupied')) {
        return { operation: 'move', path, newPath, before: text, after: text };
      }
      const arrived = note.path === newPath ? note : destination;
      const moved = arrived.kind === 'present' && arrived.text === before;
      return staleReason === 'sourceMissing' && moved ? 'alreadyApplied' : 'conflict';
    }
    case 'modify': {
      if (!edited) return 'conflict';
      const merged = carryOver(proposal, text);
      if (merged.outcome !== 'carried') return merged.outcome;
      if (!fitsInNote(merged.text)) return 'conflict';
      return { operation: 'modify', path, before: text, after: merged.text };
    }
  }
}
