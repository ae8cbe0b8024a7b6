import { KEY_MODES, type KeyMode } from '#proposals';
import { getLinks, listNotes, listTags, searchNotes } from './finding';
import { lockNote, unlockNote } from './locking';
import { listMyProposals, reconcileMyProposals, withdrawProposal } from './own-proposals';
import { readNote } from './read-note';
import type { Tool } from './tool';
import { WRITING_TOOLS } from './writing';

export const TOOLS: readonly Tool[] = [
  readNote,
  listNotes,
  searchNotes,
  listTags,
  getLinks,
  ...WRITING_TOOLS,
  listMyProposals,
  withdrawProposal,
  reconcileMyProposals,
  lockNote,
  unlockNote,
];

export function mayUse(mode: KeyMode, { needs }: Tool): boolean {
  return KEY_MODES.indexOf(mode) >= KEY_MODES.indexOf(needs);
}
