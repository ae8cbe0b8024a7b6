import type { Moment } from 'moment';
import { isRefused } from '#proposals';
import { type DailyNotes, inSlices, type VaultView } from '#vault';
import type { DailySettings, dailyNames } from './daily-names';
import type { ToolContext } from './tool';

interface DailyNote {
  path: string;
  exists: boolean;
  template: string | null;
}

/** Names of months and days, ordinals, local dates and weeks. */
const BY_LOCALE = /MMM|dd|[DMQ]o|[wgeLlaA]/;
const FOREIGN_DIGIT = /(?![0-9])\p{Nd}/u;
const LOOK_FIRST = 'Look for the note with list_notes, or ask the person, before creating it.';

/** Where the day's note is or would be. `doubt` says why that may be wrong. */
export async function dailyNoteOf(
  day: Moment,
  candidates: readonly DailyNotes[],
  { vault, sideThread }: ToolContext,
): Promise<{ dailyNote: DailyNote | null; doubt?: string }> {
  const all: DailySettings[] = [];
  for (const { folder, format, locale, weekStart } of candidates) {
    const depth = day.format(format).split('/').length;
    const names = await inSlices(vault.files.datedNotes(`./${folder}`, depth));
    all.push({ format, locale, weekStart, names });
  }
  const [first] = all as [DailySettings];
  const isPlain =
    all.length === 1 &&
    !first.locale &&
    !BY_LOCALE.test(first.format.replace(/\[[^\]]*\]/g, '')) &&
    !first.names.some((name) => FOREIGN_DIGIT.test(name));
  const { names, fitting } = isPlain
    ? { names: [{ settings: 0, name: day.format(first.format) }], fitting: undefined }
    : await sideThread.run<typeof dailyNames>(
        { module: 'daily-names', name: 'dailyNames' },
        { day: day.format('YYYY-MM-DD'), all },
      );

  const [likeliest, ...others] = names.map(({ settings, name }) => {
    const chosen = candidates[settings] as DailyNotes;
    const found = vault.files.locate(`./${chosen.folder}/${name}.md`);
    return isRefused(found) ? undefined : { ...found, chosen };
  });
  if (!likeliest) return { dailyNote: null };
  const { chosen, ...note } = likeliest;
  const dailyNote = { ...note, template: templatePath(chosen.template, vault) };
  const rival = others.find((other) => other && other.path !== note.path);
  if (!rival && (note.exists || chosen.isInUse)) return { dailyNote };
  let cause = 'No existing note shows the language, the start of the week or the settings in use.';
  if (!rival) cause = 'No enabled plugin has settings for daily notes.';
  else if (fitting) cause = `The existing notes also fit ${JSON.stringify(rival.path)}.`;
  return { dailyNote, doubt: `dailyNote is not certain. ${cause} ${LOOK_FIRST}` };
}

/** Obsidian takes the setting as a link, so a name alone will do. */
function templatePath(setting: string, vault: VaultView): string | null {
  if (setting === '') return null;
  const found = vault.files.locate(setting);
  if (isRefused(found)) return null;
  return found.exists ? found.path : (vault.index.resolve(setting) ?? found.path);
}
