import moment from 'moment';
import {
  type Access,
  inspectorOf,
  isRefused,
  refuse,
  type StaleReason,
  type Work,
} from '#proposals';
import { inSlices, takeWhatFits, type VaultView } from '#vault';
import { advance } from '../arguments/characters';
import { Text } from '../arguments/fields';
import { fillPage } from './answer-size';
import { dailyNoteOf } from './daily-note';
import { joinHints } from './pending-work';
import { tool } from './tool';

const DAY = 'YYYY-MM-DD';
const MAX_INSTRUCTIONS = 16_000;
const INSTRUCTION_FILES = ['AGENTS.md', 'CLAUDE.md'];
const PROPOSALS_SHOWN = { count: 20, bytes: 5000 };

class DescribeArguments {
  @Text('YYYY-MM-DD, for dailyNote. Default today.', { optional: true, max: 100 })
  date?: string;
}

export const describeVault = tool({
  name: 'describe_vault',
  title: 'Describe the vault',
  description:
    'Call it first: instructions, folders, properties, date, daily note and your proposals.',
  Arguments: DescribeArguments,
  needs: 'read',
  async run({ date }, context) {
    const { vault, maxBytes } = context;
    const day = date ? moment.parseZone(date, moment.ISO_8601, true) : moment();
    if (!day.isValid()) {
      const message = `date is not an ISO date: ${JSON.stringify(date)}.`;
      return refuse('invalidArguments', message, `Today is ${moment().format(DAY)}.`);
    }
    const overview = await vault.index.overview();
    const { name, attachmentFolder, unreadable, dailyNotes } = vault.files.settings();
    const { dailyNote, doubt } = await dailyNoteOf(day, dailyNotes, context);
    const { proposals, older } = await inSlices(newestProposals(vault));
    const guide = INSTRUCTION_FILES.map((path) => vault.files.note(path)).find(
      ({ kind }) => kind === 'present' || kind === 'unreadable',
    );
    const text = guide?.kind === 'present' ? guide.text.replace(/^\ufeff/, '') : null;
    const hints = [
      guide?.kind === 'unreadable' && guide.error.message,
      ...unreadable.map(
        (file) => `${file} cannot be read as JSON, so Obsidian's defaults are given.`,
      ),
      doubt,
      older > 0 && `${older} older proposals are pending too: see list_my_proposals.`,
    ];
    const fixed = {
      name,
      today: moment().format(DAY),
      ...overview,
      access: describeAccess(vault.access),
      attachmentFolder: isVisibleFolder(attachmentFolder, vault) ? attachmentFolder : null,
      dailyNote,
      proposals,
      ...(older > 0 && { omitted: { proposals: older } }),
    };
    const fieldsFor = (count: number): object => {
      const instructions = text && text.slice(0, advance(text, 0, count, text.length));
      const cut = instructions !== text && `instructions is only the start of ${guide?.path}.`;
      return { hint: joinHints(cut, ...hints), instructions };
    };
    return fillPage(fixed, Math.min(MAX_INSTRUCTIONS, text?.length ?? 0), fieldsFor, maxBytes);
  },
});

function* newestProposals(vault: VaultView): Work<{ proposals: object[]; older: number }> {
  const all = vault.proposals.pending();
  const total = all.length;
  const newest = takeWhatFits(
    all.slice(-PROPOSALS_SHOWN.count).reverse(),
    PROPOSALS_SHOWN,
    ({ id, path, reason }) => ({ id, path, reason: reason ?? null }),
  );
  const proposals: object[] = [];
  for (const each of newest) {
    proposals.push({ ...each, staleReason: yield* firstStaleReason(each.id, vault) });
  }
  return { proposals, older: total - proposals.length };
}

function* firstStaleReason(id: string, vault: VaultView): Work<StaleReason | null> {
  const proposal = vault.proposals.get(id);
  if (!proposal) return null;
  const inspect = inspectorOf(proposal);
  for (const change of proposal.changes) {
    yield;
    const inspection = inspect(change, vault.files);
    if (!isRefused(inspection) && inspection.staleReason) return inspection.staleReason;
  }
  return null;
}

/** It names no hidden folder. `mode` holds where no rule does. */
function describeAccess(access: Access): object {
  return { mode: access.inFolder(''), rules: access.visibleRules() };
}

function isVisibleFolder(attachmentFolder: string, vault: VaultView): boolean {
  if (/^\.(?:\/|$)/.test(attachmentFolder)) return true;
  const folder = vault.files.folder(attachmentFolder);
  return !isRefused(folder) && vault.access.inFolder(folder) !== 'hidden';
}
