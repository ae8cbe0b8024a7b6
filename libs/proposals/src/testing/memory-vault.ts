import { foldName } from '#markdown';
import type { Lock } from '../answers';
import type { Command, WriteCall } from '../commands';
import { decide } from '../decide/decide';
import type { Facts } from '../decide/facts';
import type { StateEvent } from '../events';
import { foldLabel, type Key, sameLabel } from '../key';
import type { NoteState } from '../note-state';
import { oldestFirst, type Proposal, sameChange } from '../proposal';
import { isRefused } from '../refusal';

export const START = Date.parse('2030-01-01T00:00:00.000Z');

/** A vault in memory. `when` decides a command and applies the decision, as the worker would. */
export function given(first: Record<string, string> = {}) {
  const notes = { ...first };
  const proposals = new Map<string, Proposal>();
  const locks = new Map<string, Lock>();
  const keys = new Map<string, Key>();
  const denied = new Set<string>();
  let serial = 0;

  const note = (wanted: string, vacated?: string): NoteState => {
    if (wanted.startsWith('.')) {
      return {
        kind: 'notAllowed',
        path: wanted,
        error: { code: 'invalidPath', message: 'hidden' },
      };
    }
    const names = Object.keys(notes).filter((name) => name !== vacated);
    const path = names.find((name) => foldName(name) === foldName(wanted));
    if (path === undefined) return { kind: 'absent', path: wanted };
    if (denied.has(path)) {
      return { kind: 'unknown', path, error: { code: 'storageFailed', message: 'denied' } };
    }
    return { kind: 'present', path, text: notes[path]!, version: `v:${notes[path]}` };
  };
  const pending = (label?: string) =>
    [...proposals.values()]
      .filter(({ agentLabel }) => label === undefined || sameLabel(agentLabel, label))
      .sort(oldestFirst);

  const facts: Facts = {
    now: START,
    stamp: () => ({ id: `p${++serial}`, timestamp: new Date(START + serial).toISOString() }),
    note,
    destination: note,
    nearNames: () => [],
    proposal: (id) => proposals.get(id),
    pending,
    pendingOn: (path, label) => pending(label).filter((proposal) => proposal.path === path),
    identicalTo: (change, label) => pending(label).find((other) => sameChange(other, change))?.id,
    lockOn: (path) => locks.get(path) ?? null,
    key: (label) => keys.get(foldLabel(label)),
  };

  function evolve(event: StateEvent) {
    if (event.type === 'proposalFiled') proposals.set(event.proposal.id, event.proposal);
    else if (event.type === 'proposalResolved') proposals.delete(event.id);
    else if (event.type === 'noteLocked') locks.set(event.path, event.lock);
    else if (event.type === 'noteUnlocked') locks.delete(event.path);
    else if (event.type === 'keyRevoked') keys.delete(foldLabel(event.label));
    else if ('key' in event) keys.set(foldLabel(event.key.label), event.key);
  }

  function when(command: Command): any {
    const decision = decide(command, facts);
    if (isRefused(decision)) return decision;
    if (decision.write) {
      const { path, newPath = path, after } = decision.write.change;
      delete notes[path];
      if (after !== null) notes[newPath] = after;
    }
    decision.events.forEach(evolve);
    return decision.answer;
  }

  const propose = (call: WriteCall, more: object = {}) =>
    when({ type: 'propose', agentLabel: 'writer', call, ...more });
  return { notes, denied, proposals, locks, keys, facts, pending, when, propose };
}

export const write = (path: string, content: string): WriteCall => ({
  tool: 'write_note',
  path,
  content,
});
export const append = (path: string, content: string): WriteCall => ({
  tool: 'append_to_note',
  path,
  content,
});
export const move = (path: string, newPath: string): WriteCall => ({
  tool: 'move_note',
  path,
  newPath,
});
export const remove = (path: string): WriteCall => ({ tool: 'delete_note', path });
export const edit = (path: string, oldText: string, newText: string): WriteCall => ({
  tool: 'apply_edits',
  path,
  edits: [{ oldText, newText }],
});

export const refusedWith = (code: string) => ({ error: expect.objectContaining({ code }) });
