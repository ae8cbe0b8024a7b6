import { ancestorsOf, foldName, lastPart, parentOf } from '#markdown';

export type KeyMode = 'read' | 'propose' | 'write';
export type AccessLevel = 'hidden' | KeyMode;

/** From the least to the most. */
export const ACCESS_LEVELS: readonly AccessLevel[] = ['hidden', 'read', 'propose', 'write'];

export interface FolderRule {
  /** As it is spelled on disk, with no slash at either end. The whole vault is `/`. */
  folder: string;
  access: AccessLevel;
}

/** A file or folder that has left the place where a rule covered it, and is restricted all the same. */
export interface StillHidden {
  /** The whole vault is `/`. */
  path: string;
  /** Where it was. */
  from: string;
  /** `hidden`, except for a renamed folder whose rule only limited the key. */
  access: AccessLevel;
  /** The person has chosen to keep it so. */
  kept: boolean;
}

/** All of a key that decides what it may do where. */
export interface AccessRules {
  mode: AccessLevel;
  rules?: readonly FolderRule[];
  stillHidden?: readonly Pick<StillHidden, 'path' | 'access'>[];
}

/** The name for a save that Lettuce rescued after a crash. It may hold the text of any note. */
export const RECOVERED_NOTE = 'Recovered note';
const RECOVERED_PREFIX = foldName(`${RECOVERED_NOTE} (conflict `);

export function allows(level: AccessLevel, needed: AccessLevel): boolean {
  return ACCESS_LEVELS.indexOf(level) >= ACCESS_LEVELS.indexOf(needed);
}

export function lowest(levels: readonly AccessLevel[]): AccessLevel {
  return ACCESS_LEVELS.find((level) => levels.includes(level)) ?? 'write';
}

export function highest(levels: readonly AccessLevel[]): AccessLevel {
  return ACCESS_LEVELS.findLast((level) => levels.includes(level)) ?? 'hidden';
}

/**
 * What a key may do at each path: the deepest folder with a rule decides, and else the key's mode.
 * What is still hidden overrides both.
 * It goes by names alone, so that its answers say nothing of what is on disk.
 */
export class Access {
  readonly hasRules: boolean;
  readonly hidesAny: boolean;
  /** By folded folder. The vault's own is empty, and always there. */
  private readonly levels = new Map<string, AccessLevel>();

  /** By folded path. */
  private readonly stillHidden = new Map<string, AccessLevel>();

  constructor(readonly settings: AccessRules) {
    for (const { folder, access } of settings.rules ?? []) {
      const folded = foldPath(folder);
      this.levels.set(folded, lowest([access, this.levels.get(folded) ?? access]));
    }
    for (const { path, access } of settings.stillHidden ?? [])
      this.stillHidden.set(foldPath(path), access);
    this.hasRules = this.levels.size + this.stillHidden.size > 0;
    if (!this.levels.has('')) this.levels.set('', settings.mode);
    this.hidesAny = this.leastWithin('') === 'hidden';
  }

  at(file: string): AccessLevel {
    return this.hidesAny && foldName(lastPart(file)).startsWith(RECOVERED_PREFIX)
      ? 'hidden'
      : this.limited(this.byRules(parentOf(file)), file);
  }

  canSee(file: string): boolean {
    return !this.hidesAny || this.at(file) !== 'hidden';
  }

  /** For the files that lie directly in the folder. */
  inFolder(folder: string): AccessLevel {
    return this.limited(this.byRules(folder), folder);
  }

  leastWithin(folder: string): AccessLevel {
    const inner = [this.levels, this.stillHidden].flatMap((levels) => levelsBelow(folder, levels));
    return lowest([this.inFolder(folder), ...inner]);
  }

  mostWithin(folder: string): AccessLevel {
    const most = highest([this.byRules(folder), ...levelsBelow(folder, this.levels)]);
    return this.limited(most, folder);
  }

  /** Whether the key's mode or one of its rules gives exactly this level. */
  hasAnywhere(level: AccessLevel): boolean {
    return [...this.levels.values()].includes(level);
  }

  /** Whether the rule hides its folder, or gives less there than the key has around it. */
  isRestrictedBy({ folder, access }: FolderRule): boolean {
    if (folder === '/') return false;
    return access === 'hidden' || !allows(access, this.byRules(parentOf(folder)));
  }

  /** The rules that may be told to the key: none that names a hidden folder. */
  visibleRules(): FolderRule[] {
    return (this.settings.rules ?? [])
      .filter(({ folder, access }) => folder !== '/' && access !== 'hidden')
      .map(({ folder, access }) => ({ folder, access }));
  }

  toJSON(): AccessRules {
    return this.settings;
  }

  private byRules(folder: string): AccessLevel {
    let folded = this.hasRules ? foldName(folder) : '';
    while (!this.levels.has(folded)) folded = parentOf(folded);
    return this.levels.get(folded) as AccessLevel;
  }

  private limited(level: AccessLevel, path: string): AccessLevel {
    if (this.stillHidden.size === 0) return level;
    const folded = foldName(path);
    const places = ['', ...ancestorsOf(folded), folded];
    return lowest([level, ...places.flatMap((place) => this.stillHidden.get(place) ?? [])]);
  }
}

function foldPath(path: string): string {
  return path === '/' ? '' : foldName(path);
}

function levelsBelow(folder: string, levels: Map<string, AccessLevel>): AccessLevel[] {
  const prefix = folder && `${foldName(folder)}/`;
  return [...levels].filter(([other]) => other.startsWith(prefix)).map(([, level]) => level);
}

export const FULL_ACCESS = new Access({ mode: 'write' });
export const NO_ACCESS = new Access({ mode: 'hidden', rules: [{ folder: '/', access: 'hidden' }] });
