// How a review words amounts, files and quotations.
import { type Change, isAttachment } from '../proposal';

const MAX_NAME = 80;

export function count(amount: number, noun: string): string {
  return `${amount.toLocaleString('en')} ${noun}${amount === 1 ? '' : 's'}`;
}

export function clipped(text: string, length: number): string {
  return text.length > length ? `${text.slice(0, length).toWellFormed()}…` : text;
}

export function capitalized(text: string): string {
  return text.charAt(0).toUpperCase() + text.slice(1);
}

/** A tag needs no quotation marks. */
export function quoted(text: string): string {
  const name = clipped(text, MAX_NAME).replace(/\n+/g, ' ');
  return /^#[^\s#]+$/.test(name) ? name : `“${name}”`;
}

/** Such as "3 notes and 1 attachment", or the path of the only one. */
export function describeFiles(changes: Change[]): string {
  const [first] = changes;
  if (first && changes.length === 1) return first.path;
  const attachments = changes.filter(isAttachment).length;
  const amounts = { note: changes.length - attachments, attachment: attachments };
  return Object.entries(amounts)
    .flatMap(([noun, amount]) => (amount > 0 ? count(amount, noun) : []))
    .join(' and ');
}
