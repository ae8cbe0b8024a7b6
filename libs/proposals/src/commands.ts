import type { Edit, FrontmatterChange } from '#markdown';
import type { FolderRule, KeyMode } from './keys/access';
import type {
  Accepted,
  KeyAnswer,
  LockAnswer,
  OnConflict,
  Receipt,
  ReconcileResult,
  Rejected,
  ScheduleAnswer,
  SplitAnswer,
  Undone,
  Withdrawn,
  WriteAnswer,
} from './answers';
import type { CopyFiled, CopyFiling } from './copy-contract';
import type { HashedToken, NewGrant, OAuthClient } from './keys/grant';
import type { Principal } from './keys/principal';
import type { Decision, Facts } from './facts';
import type { ScheduleRequest } from './keys/schedule';
import type { Job, Position } from './proposal';
import type { Refused } from './refusal';

/** A call of a writing tool. Its paths are as the agent spelled them. */
export type StepCall =
  | ({ path: string; ifVersion?: string } & (
      | { tool: 'write_note'; content: string }
      | { tool: 'apply_edits'; edits: Edit[] }
      | { tool: 'append_to_note'; content: string; heading?: string }
      | ({ tool: 'update_frontmatter' } & FrontmatterChange)
      | { tool: 'move_note'; newPath: string }
      | { tool: 'delete_note'; redirectTo?: string }
      | { tool: 'rename_heading'; heading: string; newHeading: string }
      | { tool: 'move_section'; heading: string; newPath: string }
    ))
  | { tool: 'write_attachment'; path: string; text?: string; base64?: string }
  | Job;

export type WriteCall = StepCall | { tool: 'apply_changes'; steps: StepCall[] };

export function stepsOf(call: WriteCall): StepCall[] {
  return call.tool === 'apply_changes' ? call.steps : [call];
}

export interface WriteRequest {
  call: WriteCall;
  reason?: string;
  amend?: string;
}

/** How far a reconcile pass has come. It ends at `last`, and so never meets its own re-issues. */
export interface PassCursor {
  done?: Position;
  last: Position;
  /** How often the pass has waited for a save to end. */
  waits?: number;
}

export interface PassSlice {
  results: ReconcileResult[];
  /** Present if the pass goes on: send the command again with it. */
  cursor?: PassCursor;
  /** How long to wait before sending it again, so that a save of a note can end. */
  waitMs?: number;
}

export interface KeyRequest {
  mode: KeyMode;
  rules?: FolderRule[];
  hash: string;
  /** The key gets the pending proposals that a revoked key left under its label. */
  takeOver?: boolean;
}

/** What a principal asks for. */
export type Action =
  | ({ type: 'write' } & WriteRequest)
  | ({ type: 'fileCopy' } & CopyFiling)
  | { type: 'withdraw'; id: string; paths?: string[] }
  | { type: 'accept'; id: string; overrideLock?: boolean; undo?: boolean }
  | { type: 'reject'; id: string; undo?: boolean }
  | { type: 'undo'; receipt: Receipt; overrideLock?: boolean }
  | { type: 'split'; id: string; paths: string[] }
  | {
      type: 'reconcile';
      agentLabel?: string;
      ids?: string[];
      onConflict: OnConflict;
      cursor?: PassCursor;
    }
  | { type: 'runSchedule'; cursor?: PassCursor }
  | { type: 'lock'; path: string; ttlSeconds?: number }
  | { type: 'unlock'; path: string }
  | ({ type: 'createKey'; label: string } & KeyRequest)
  | {
      type: 'changeKey';
      label: string;
      mode?: KeyMode;
      rules?: FolderRule[];
      show?: string[];
      keepHidden?: string[];
    }
  | { type: 'rotateKey'; label: string; hash: string }
  | { type: 'revokeKey'; label: string }
  | ({ type: 'setSchedule'; label: string } & ScheduleRequest)
  | { type: 'removeSchedule'; label: string }
  | { type: 'addGrant'; label: string; create?: KeyRequest; client: OAuthClient; grant: NewGrant }
  | {
      type: 'issueTokens';
      /** Left out when it is the grant's code that is spent. */
      spentRefreshTokenHash?: string;
      accessToken: HashedToken;
      refreshToken: HashedToken;
    }
  | { type: 'revokeGrant' };

export type Command = Action & { principal: Principal };

export type CommandOf<Type extends Command['type']> = Extract<Command, { type: Type }>;

export interface Answers {
  write: WriteAnswer;
  fileCopy: CopyFiled;
  withdraw: Withdrawn;
  accept: Accepted;
  reject: Rejected;
  undo: Undone;
  split: SplitAnswer;
  reconcile: PassSlice;
  runSchedule: PassSlice;
  lock: LockAnswer;
  unlock: LockAnswer;
  createKey: KeyAnswer;
  changeKey: KeyAnswer;
  rotateKey: KeyAnswer;
  revokeKey: { label: string; status: 'revoked' };
  setSchedule: ScheduleAnswer;
  removeSchedule: { label: string; schedule: null };
  addGrant: KeyAnswer;
  issueTokens: { status: 'issued' | 'replayed' };
  revokeGrant: { status: 'revoked' };
}

export type Decider<Type extends Command['type']> = (
  command: CommandOf<Type>,
  facts: Facts,
) => Decision<Answers[Type]> | Refused;
