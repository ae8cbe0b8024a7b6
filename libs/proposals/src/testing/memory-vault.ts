import { foldName, isTextFile, mayHoldBase, nameKey } from '#markdown';
import { Access, FULL_ACCESS, type KeyMode } from '../keys/access';
import type { Lock, OnConflict } from '../answers';
import type { Action, StepCall, WriteCall } from '../commands';
import { decide } from '../decide/decide';
import type { VaultFacts } from '../facts';
import type { StateEvent } from '../events';
import { foldLabel, type Key, sameLabel } from '../keys/key';
import type { Lookup, NoteState } from '../note-state';
import { type Principal, THE_PERSON } from '../keys/principal';
import { dataIn, foldersOf, oldestFirst, pathsOf, sameEffect, summarize } from '../proposal';
import { isRefused } from '../refusal';
import { fromStored, type StoredProposal } from '../stored-proposal';

export const START = Date.parse('2030-01-01T00:00:00.000Z');

/** A vault in memory, with attachments as Latin-1 text. `when` decides a command and applies the decision, as the worker would. */
export function given(first: Record<string, string> = {}) {
  const notes = { ...first };
  const proposals = new Map<string, StoredProposal>();
  const locks = new Map<string, Lock>();
  const keys = new Map<string, Key>();
  const denied = new Set<string>();
  let serial = 0;

  const note = (wanted: string, { vacated }: Lookup = {}): NoteState => {
    if (wanted.startsWith('.')) {
      return {
        kind: 'notAllowed',
        path: wanted,
        error: { code: 'invalidPath', message: 'hidden' },
      };
    }
    const names = Object.keys(notes).filter((name) => !vacated?.has(name));
    const path = names.find((name) => foldName(name) === foldName(wanted));
    if (path === undefined) return { kind: 'absent', path: wanted };
    if (denied.has(path)) {
      return { kind: 'unknown', path, error: { code: 'storageFailed', message: 'denied' } };
    }
    if (!isTextFile(path)) {
      const [bytes, message] = [Buffer.from(notes[path]!, 'latin1'), 'is an attachment'];
      const file = { size: bytes.length, modified: '' };
      return { kind: 'unreadable', path, error: { code: 'unsupportedFile', message }, file, bytes };
    }
    return {
      kind: 'present',
      path,
      text: notes[path]!,
      version: `v:${notes[path]}`,
      file: { size: Buffer.byteLength(notes[path]!), modified: '' },
    };
  };
  const isOf = (label: string | undefined, { agentLabel }: StoredProposal) =>
    label === undefined || sameLabel(agentLabel, label);
  const pending = (label?: string) =>
    [...proposals.values()].filter((each) => isOf(label, each)).sort(oldestFirst);
  const loaded = (label?: string) => pending(label).map(fromStored);

  const savedAt = new Map<string, number>();
  const disk = { pendingBytes: 0 };
  const clock = { now: START };
  const viewOf = (principal = THE_PERSON): VaultFacts => {
    const owner = principal.kind === 'person' ? undefined : principal.label;
    const key = keys.get(foldLabel(owner ?? ''));
    const get = (id: string) => {
      const stored = proposals.get(id);
      return stored && isOf(owner, stored) ? fromStored(stored) : undefined;
    };
    return {
      access: key ? new Access(key) : FULL_ACCESS,
      stillHidden: () => [],
      asOwner: () => viewOf(principal),
      needsReview: () => false,
      withActualLinks: (effect) => effect,
      files: {
        note,
        existingFolder: () => undefined,
        nearFolders: () => [],
        folder: (path) => path.replace(/\/$/, ''),
        filesIn: (folder, max) => {
          const files = Object.keys(notes).filter((path) => path.startsWith(`${folder}/`));
          return files.length > 0 ? files.slice(0, max) : undefined;
        },
        changedAt: (path) => savedAt.get(path) ?? 0,
      },
      index: {
        filesNamed: (key) => Object.keys(notes).filter((path) => nameKey(path) === key),
        filesLinkingTo: () => Object.keys(notes),
        notesTagged: () => Object.keys(notes),
        notesNaming: () => Object.keys(notes),
        notesWithBases: () => Object.keys(notes).filter((path) => mayHoldBase(path, notes[path]!)),
        arrivals: (text, since) =>
          [...savedAt].flatMap(([path, at]) => (at >= since && notes[path] === text ? path : [])),
        nearNames: () => [],
      },
      proposals: {
        pendingBytes: () => disk.pendingBytes,
        get,
        summary: (id) => get(id) && summarize(get(id)!),
        pending: (label = owner) => loaded(label).map(summarize),
        pendingOn: (path) =>
          loaded(owner)
            .filter((proposal) => [...pathsOf(proposal), ...foldersOf(proposal)].includes(path))
            .map(summarize),
        identicalTo: (change, label) =>
          loaded(label).find((other) => sameEffect(other, change))?.id,
      },
      lockOn: (path) => locks.get(path) ?? null,
      key: (label) => keys.get(foldLabel(label)),
    };
  };

  /** Gives the label a key in that mode, keeping its token if it has one. */
  function agent(label: string, mode: KeyMode = 'propose'): Principal {
    const key = { label, hash: 'token', createdAt: '', ...keys.get(foldLabel(label)), mode };
    keys.set(foldLabel(label), key);
    return { kind: 'key', label, hash: key.hash };
  }

  function evolve(event: StateEvent) {
    if (event.type === 'proposalFiled') {
      proposals.set(event.proposal.id, event.proposal);
      serial += 1;
    } else if ('id' in event) proposals.delete(event.id);
    else if (event.type === 'noteLocked') locks.set(event.path, event.lock);
    else if (event.type === 'noteUnlocked') locks.delete(event.path);
    else if (event.type === 'keyRevoked') keys.delete(foldLabel(event.label));
    else if ('key' in event) keys.set(foldLabel(event.key.label), event.key);
  }

  const events: StateEvent[] = [];
  function when(action: Action, principal = THE_PERSON): any {
    const newPosition = (n: number) => ({
      id: `p${serial + n + 1}`,
      timestamp: new Date(START + serial + n + 1).toISOString(),
    });
    const facts = { vault: viewOf(principal), now: clock.now, newPosition };
    const decision = decide({ ...action, principal }, facts);
    if (isRefused(decision)) return decision;
    const writes = decision.transaction?.writes ?? [];
    const old = { ...notes };
    for (const { path, operation } of writes) if (operation !== 'create') delete notes[path];
    for (const { path, newPath = path, after } of writes)
      if (after) notes[newPath] = dataIn(after)?.toString('latin1') ?? old[path]!;
    decision.events.forEach(evolve);
    events.push(...decision.events);
    return decision.answer;
  }

  const propose = (call: WriteCall, { agentLabel = 'writer', ifVersion, ...more }: any = {}) =>
    when({ type: 'write', call: { ...call, ifVersion } as WriteCall, ...more }, agent(agentLabel));
  const writeLive = (call: WriteCall, label: string) =>
    when({ type: 'write', call }, agent(label, 'write'));
  const accept = (id: string) => when({ type: 'accept', id });
  const withdraw = (id: string, paths?: string[], label = 'writer') =>
    when({ type: 'withdraw', id, paths }, agent(label));
  const reconcile = (onConflict: OnConflict = 'keep') => when({ type: 'reconcile', onConflict });
  const commands = { when, propose, writeLive, accept, withdraw, reconcile };
  const state = { notes, denied, proposals, locks, keys, clock, savedAt, disk, events };
  return { ...state, viewOf, agent, pending, ...commands };
}

export const write = (path: string, content: string): StepCall => ({
  tool: 'write_note',
  path,
  content,
});
export const append = (path: string, content: string): StepCall => ({
  tool: 'append_to_note',
  path,
  content,
});
export const move = (path: string, newPath: string): StepCall => ({
  tool: 'move_note',
  path,
  newPath,
});
export const remove = (path: string, redirectTo?: string): StepCall => ({
  tool: 'delete_note',
  path,
  redirectTo,
});
export const retag = (tag: string, newTag: string, folder?: string): StepCall => ({
  tool: 'rename_tag',
  tag,
  newTag,
  folder,
});
export const retitle = (path: string, heading: string, newHeading: string): StepCall => ({
  tool: 'rename_heading',
  path,
  heading,
  newHeading,
});
export const edit = (path: string, oldText: string, newText: string): StepCall => ({
  tool: 'apply_edits',
  path,
  edits: [{ oldText, newText }],
});
export const section = (path: string, heading: string, newPath: string): StepCall => ({
  tool: 'move_section',
  path,
  heading,
  newPath,
});
export const replace = (oldText: string, newText: string): StepCall => ({
  tool: 'replace_text',
  oldText,
  newText,
});

export const changeset = (...steps: StepCall[]): WriteCall => ({ tool: 'apply_changes', steps });

export const refusedWith = (code: string) => ({ error: expect.objectContaining({ code }) });
