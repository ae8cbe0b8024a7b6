import { readFile } from './read-file';

/** What Obsidian would do, with its defaults where nothing is set. */
export interface ObsidianSettings {
  /** `/` is the top of the vault, and `./` the folder of the note that embeds the file. */
  attachmentFolder: string;
  /** `format` is a Moment.js format. `folder` and `template` may be empty. */
  dailyNotes: { folder: string; format: string; template: string };
  /** The files of settings that are there but cannot be read. */
  unreadable: string[];
}

const MAX_SETTING_LENGTH = 1024;

export function readObsidianSettings(root: string): ObsidianSettings {
  const unreadable: string[] = [];
  const settingsIn = (file: string): ((key: string) => string) => {
    const values = readObject(`${root}/${file}`);
    if (!values) unreadable.push(file);
    return (key) => {
      const value = values?.[key];
      return typeof value === 'string' ? value.slice(0, MAX_SETTING_LENGTH).trim() : '';
    };
  };
  const app = settingsIn('.obsidian/app.json');
  const daily = settingsIn('.obsidian/daily-notes.json');
  return {
    attachmentFolder: app('attachmentFolderPath') || '/',
    dailyNotes: {
      folder: daily('folder'),
      format: daily('format') || 'YYYY-MM-DD',
      template: daily('template'),
    },
    unreadable,
  };
}

/** Empty for a missing file, and null for one that cannot be read or holds no JSON. */
function readObject(file: string): Record<string, unknown> | null {
  try {
    const reading = readFile(file);
    if (reading.kind === 'missing') return {};
    // Trimming also takes off a byte order mark.
    return reading.kind === 'text'
      ? (JSON.parse(reading.text.trim()) as Record<string, unknown>)
      : null;
  } catch {
    return null;
  }
}
