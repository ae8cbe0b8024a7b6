import { quote, refuse, type TextRefused } from '../refusal';
import { checkTag, foldTag } from '../tags';
import type { Values } from './values';
import { MAX_NESTING } from './yaml';

export interface FrontmatterChange {
  set?: Values;
  remove?: string[];
  addTags?: string[];
  removeTags?: string[];
}

/** Refuses a change that is wrong whatever the note holds. */
export function checkChange(change: Required<FrontmatterChange>): TextRefused | null {
  const fault = faultIn(change.set, 0);
  if (fault) return refuse('invalidArguments', `set holds ${fault}.`);

  const key = change.remove.find((each) => Object.hasOwn(change.set, each));
  if (key !== undefined) {
    return refuse('invalidArguments', `The key ${quote(key)} is both in set and in remove.`);
  }
  const unwanted = new Set(change.removeTags.map(foldTag));
  for (const tag of change.addTags) {
    const refused = checkTag(`#${tag}`);
    if (refused) return refused;
    if (unwanted.has(foldTag(tag))) {
      return refuse('invalidArguments', `${quote(tag)} is both in addTags and in removeTags.`);
    }
  }
  return null;
}

function faultIn(value: unknown, depth: number): string | null {
  if (typeof value === 'number') return Number.isFinite(value) ? null : 'a number out of range';
  if (typeof value !== 'object' || value === null) return null;
  if (depth >= MAX_NESTING) return `more than ${MAX_NESTING} levels of nesting, the limit`;
  for (const item of Object.values(value)) {
    const fault = faultIn(item, depth + 1);
    if (fault) return fault;
  }
  return null;
}
