import type { Lock } from './answers';
import type { Key } from './key';
import type { Proposal } from './proposal';

/** A note's last writer. It holds while the file has this size and modification time. */
export interface Attribution {
  agentLabel: string;
  at: string;
  size: number;
  mtimeNs: string;
}

/**
 * A change of state. Each event carries the whole new value, never a difference, so projecting
 * it a second time after a crash changes nothing more.
 */
export type StateEvent =
  | { type: 'proposalFiled'; proposal: Proposal }
  | { type: 'proposalResolved'; id: string; path: string }
  | { type: 'noteLocked'; path: string; lock: Lock }
  | { type: 'noteUnlocked'; path: string }
  | { type: 'noteAttributed'; path: string; attribution: Attribution | null }
  | { type: 'keyCreated' | 'keyRotated' | 'scheduleChanged' | 'scheduleRan'; key: Key }
  | { type: 'keyRevoked'; label: string };
