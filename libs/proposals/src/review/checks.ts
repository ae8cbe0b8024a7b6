import { isDeepStrictEqual } from 'node:util';
import type { VaultFacts } from '../facts';
import type { Key } from '../keys/key';
import type { Notes } from '../note-state';
import { type Change, type Effect, isAttachment } from '../proposal';
import { outsideRedirectsOf } from '../staleness';
import type { Work } from '../work';
import type { LinkReport } from './answers';
import { type Edit, editsOf } from './edits';
import type { Finding } from './findings';
import { type Group, groupsOf } from './groups';
import { findLeftBehind } from './left-behind';
import { LinkForecast, type LinkIndex } from './link-forecast';
import { reportLinks } from './link-report';
import { findMentions, type Setting } from './mentions';
import { mayRemoveName, oldNamesOf } from './old-names';
import { checkOwnTexts } from './own-texts';
import { isPlainEdit } from './plain-edit';
import { findReveals, flowsOf, keyViewsOf } from './reveals';
import { type ChangesetSummary, summarizeChangeset } from './summary';
import { type TextTrace, traceText } from './trace/trace-text';

type Vault = Pick<VaultFacts, 'files' | 'stillHidden'> & {
  files: { namingSettings(): Setting[] };
};

interface OwnTexts {
  traces: Map<Change, TextTrace>;
  findings: Finding[];
  /** Text goes from note to note, and all that is removed is still there exactly. */
  keepsAllText: boolean;
  /** False if the result depends on a note outside the effect, or on an index that is being built. */
  isCacheable: boolean;
}

export type Checked = OwnTexts & { links: LinkReport };

/** Whether the rest of the vault has no bearing on an agent's warnings, as with most edits. */
export function isSelfContained({ changes, isChangeset, jobs = [] }: Effect): boolean {
  const isPlain = (change: Change): boolean =>
    change.operation === 'modify' && isPlainEdit(change) && !mayRemoveName(change);
  return !isChangeset && jobs.length === 0 && changes.every(isPlain);
}

/** What `Checks.all` would find in a self-contained effect, without opening the index. */
export function* checkSelfContained(effect: Effect, maxBytes: number): Work<Finding[]> {
  return yield* checkOwnTexts(effect, yield* traceText(effect, { maxBytes }));
}

/** Runs every check on one effect, in one principal's view. Results that depend only on its texts are cached. */
export class Checks {
  private grouping?: { edits: Map<Change, Edit>; groups: Group[] };
  private summarized?: ChangesetSummary;
  private traced?: { sources: unknown; own: OwnTexts };

  /** `maxBytes` is the memory that tracing the effect's text may take. */
  constructor(
    private readonly effect: Effect,
    private readonly maxBytes: number,
  ) {}

  *grouped(): Work<{ edits: Map<Change, Edit>; groups: Group[] }> {
    if (this.grouping) return this.grouping;
    const edits = yield* editsOf(this.effect);
    return (this.grouping = { edits, groups: groupsOf(this.effect, edits) });
  }

  *summary(): Work<ChangesetSummary> {
    return (this.summarized ??= summarizeChangeset(this.effect, (yield* this.grouped()).groups));
  }

  /** With `keys`, the findings include what the effect reveals to them. Only the person may be told that. */
  *all(vault: Vault, index: LinkIndex, keys: readonly Key[] = []): Work<Checked> {
    const { effect } = this;
    const own = yield* this.ownTexts(vault.files, index);
    const forecast = new LinkForecast(effect, index);
    const { report, findings: aboutLinks } = yield* reportLinks(effect, forecast, index);
    const groups = effect.isChangeset ? (yield* this.grouped()).groups : [];
    const oldNames = yield* oldNamesOf(effect, groups, index);
    const settings = (): Setting[] => vault.files.namingSettings();
    const mentions = yield* findMentions(effect, oldNames, forecast, { index, settings });
    const views = keyViewsOf(keys, effect, vault);
    const flows = views.length > 0 && (yield* flowsOf(effect, own.traces, index));
    const findings = [
      ...(flows ? yield* findReveals(effect, flows, views, index) : []),
      ...aboutLinks,
      ...own.findings,
      ...(yield* findLeftBehind(effect, forecast, vault.files, index)),
      ...mentions.inFiles,
      ...mentions.inSettings,
    ];
    const links = { ...report, mentions: mentions.inFiles.map(({ path }) => path) };
    return { ...own, links, findings };
  }

  /** For an effect with a path that is not allowed, which must not be looked up anywhere. */
  *withoutVault(notes: Notes, index: LinkIndex): Work<Checked> {
    const links = { affectedLinks: [], danglingLinks: [], brokenLinks: [], mentions: [] };
    return { ...(yield* this.ownTexts(notes, index)), links };
  }

  /** Cached until a note changes that takes over a deleted one's links: text that it has is not lost. */
  *ownTexts(notes: Notes, index: LinkIndex): Work<OwnTexts> {
    const { effect, maxBytes } = this;
    const outside = new Set(outsideRedirectsOf(effect).values());
    const redirectTargets = new Map<string, string>();
    for (const path of outside) {
      const note = notes.note(path, { exact: true });
      if (note.kind === 'present') redirectTargets.set(path, note.text);
      yield;
    }
    const sources = [redirectTargets, index.isReady];
    if (this.traced && isDeepStrictEqual(this.traced.sources, sources)) return this.traced.own;

    const { edits } = effect.isChangeset || effect.jobs?.length ? yield* this.grouped() : {};
    const tagsOnly = { has: (change: Change): boolean => !!edits?.get(change)?.isTagRename };
    const context = { tagsOnly, redirectTargets, filesNamed: index.filesNamed, maxBytes };
    const traces = yield* traceText(effect, context);
    const all = [...traces.values()];
    const dropsAttachment = (change: Change): boolean =>
      isAttachment(change) && !!change.before && change.after?.kind !== 'unread';
    const own = {
      traces,
      findings: yield* checkOwnTexts(effect, traces),
      keepsAllText:
        all.some(({ movesText }) => movesText) &&
        all.every(({ keepsAll }) => keepsAll) &&
        !effect.changes.some(dropsAttachment),
      isCacheable: outside.size === 0 && (index.isReady || !effect.isChangeset),
    };
    this.traced = { sources, own };
    return own;
  }
}
