import {
  Access,
  asBytes,
  asText,
  BOUNDS,
  type Change,
  type Content,
  type Effect,
  findReveals,
  type Flows,
  flowsOf,
  inspectorOf,
  keyViewsOf,
  type ListedProposal,
  type Notes,
  revealedTo,
  type StaleReason,
  summarize,
  THE_PERSON,
  type Warning,
  warningsOf,
  type Work,
} from '#proposals';
import { digestOf, type Vault } from '#vault';
import { type Review, stalenessOf } from './review';

/** All that the list needs of a proposal. A row is small, so it is cached while the proposal is pending. */
export interface ListRow {
  fields: Omit<ListedProposal, 'staleReason'>;
  /** With a digest in the place of each content before, and an empty one after. */
  effect: Effect;
  /** Finding them takes searches, so they are left out while no key has anything hidden. */
  flows?: Flows;
  /** False if the row's warnings depend on other files. */
  isCacheable: boolean;
}

export function anyKeyHides(vault: Vault): boolean {
  const view = vault.as(THE_PERSON);
  return vault.state
    .keys()
    .some((key) => new Access({ ...key, stillHidden: view.stillHidden(key) }).hidesAny);
}

export function* listRow(
  { proposal, checks }: Review,
  vault: Vault,
  withFlows: boolean,
): Work<ListRow> {
  const changes: Change[] = [];
  for (const { operation, path, newPath, before, after } of proposal.changes) {
    changes.push({
      operation,
      path,
      newPath,
      before: digested(before),
      after: emptied(after),
    } as Change);
    yield;
  }
  const view = vault.as(THE_PERSON);
  const { value } = yield* view.index.withLinks(function* (index) {
    const { traces, findings, isCacheable } = yield* checks.ownTexts(view.files, index);
    const flows = withFlows ? yield* flowsOf(proposal, traces, index) : undefined;
    return { findings, flows, isCacheable: isCacheable && (index.isReady || !withFlows) };
  });
  const warnings = withoutItems(warningsOf(proposal, value.findings, BOUNDS.agent));
  const summary = proposal.isChangeset ? yield* checks.summary() : undefined;
  // A copy, since a name that was cut from a text would keep all of that text in memory.
  const fields = { ...summarize(proposal), ...structuredClone(summary), warnings };
  return {
    fields,
    effect: { ...proposal, changes },
    flows: value.flows,
    isCacheable: value.isCacheable,
  };
}

/** The rows, with what cannot be cached: whether each is stale, and what it reveals to the keys as they are now. */
export function* listEntries(rows: ListRow[], vault: Vault): Work<ListedProposal[]> {
  const [view, keys] = [vault.as(THE_PERSON), vault.state.keys()];
  const { value: reveals } = yield* view.index.withLinks(function* (links) {
    const all: Warning[][] = [];
    for (const { effect, flows } of rows) {
      const views = keyViewsOf(keys, effect, view);
      const found = flows ? yield* findReveals(effect, flows, views, links) : [];
      all.push(warningsOf(effect, found, BOUNDS.agent));
      yield;
    }
    return all;
  });
  const proposals: ListedProposal[] = [];
  for (const [at, row] of rows.entries()) {
    const labels = revealedTo(row.effect, keys, view);
    const warnings = [...withoutItems(reveals[at] ?? []), ...(row.fields.warnings ?? [])];
    proposals.push({
      ...row.fields,
      staleReason: yield* staleReasonOf(row.effect, view.files),
      revealedTo: labels.length > 0 ? labels : undefined,
      warnings: warnings.length > 0 ? warnings : undefined,
    });
    yield;
  }
  return proposals;
}

function withoutItems(warnings: Warning[]): Pick<Warning, 'kind' | 'text'>[] {
  return warnings.map(({ kind, text }) => ({ kind, text }));
}

/** Compares the digests in a row's effect with those of the files. */
function* staleReasonOf(effect: Effect, files: Notes): Work<StaleReason | null> {
  const inspect = inspectorOf(effect);
  const digests: Notes = {
    note(path, lookup) {
      const note = files.note(path, lookup);
      if (note.kind === 'unreadable' && note.bytes)
        return { ...note, bytes: digestBytes(note.bytes) };
      return note.kind === 'present' ? { ...note, text: note.version } : note;
    },
  };
  for (const change of effect.changes) {
    const { staleReason } = stalenessOf(inspect(change, digests));
    if (staleReason) return staleReason;
    yield;
  }
  return null;
}

function digested(content: Content | null): Content | null {
  if (content?.kind === 'bytes') return asBytes(digestBytes(content.bytes));
  return content?.kind === 'text' ? asText(digestOf(content.text)) : content;
}

function emptied(content: Content | null): Content | null {
  if (content?.kind === 'bytes') return asBytes(Buffer.alloc(0));
  return content?.kind === 'text' ? asText('') : content;
}

function digestBytes(bytes: Buffer): Buffer {
  return Buffer.from(digestOf(bytes));
}
