// Characters that show as nothing, pass for a plain space, or reorder the text around them.
const HIDDEN = String.raw`(?![\t\n ])[\p{Cc}\p{Cf}\p{Cs}\p{Z}\p{Default_Ignorable_Code_Point}\u2800\uFFFC]`;

/** The joiners and selectors inside an emoji are visible: they decide which picture it is. */
export const EMOJI = String.raw`[#*0-9]\uFE0F\u20E3|\p{Extended_Pictographic}[\uFE0F\p{Emoji_Modifier}]?(?:\u200D\p{Extended_Pictographic}[\uFE0F\p{Emoji_Modifier}]?){0,4}`;

const ANY_HIDDEN = new RegExp(HIDDEN, 'u');
const EMOJI_OR_RUN = new RegExp(`${EMOJI}|((?:${HIDDEN}){1,10000})`, 'gu');
const MAX_SPELLED = 3;

const NAMES: Record<string, string> = {
  '\r': 'CR',
  '\u00A0': 'NBSP',
  '\u00AD': 'SHY',
  '\u200B': 'ZWSP',
  '\u200C': 'ZWNJ',
  '\u200D': 'ZWJ',
  '\uFEFF': 'BOM',
};

/** Ordinary text at even indexes, runs of hidden characters at odd ones. */
export function splitAtHidden(text: string): string[] {
  if (!ANY_HIDDEN.test(text)) return [text];
  const parts = [];
  let from = 0;
  for (const { 1: run, index } of text.matchAll(EMOJI_OR_RUN)) {
    if (!run) continue;
    parts.push(text.slice(from, index), run);
    from = index + run.length;
  }
  return [...parts, text.slice(from)];
}

export function nameHidden(run: string): string {
  const characters = [...run];
  if (characters.length <= MAX_SPELLED) return characters.map(nameOne).join(' ');
  return `${nameOne(characters[0]!)} and ${characters.length - 1} more`;
}

export function codePoints(run: string): string {
  return [...run].slice(0, 40).map(codePoint).join(' ');
}

/** For places that take no markup, such as an option or a label. */
export function spellOutHidden(text: string): string {
  return splitAtHidden(text)
    .map((part, index) => (index % 2 ? `⟨${nameHidden(part)}⟩` : part))
    .join('');
}

/** Leaves out white space, which is marked in a diff but is no cause for a warning. */
export function countHidden(text: string): number {
  if (!/[^\t\n\r -~]/.test(text)) return 0;
  let total = 0;
  for (const { 1: run } of text.replace(/[\r\p{Zs}]/gu, '').matchAll(EMOJI_OR_RUN)) {
    if (run) total += [...run].length;
  }
  return total;
}

function nameOne(character: string): string {
  return NAMES[character] ?? codePoint(character);
}

function codePoint(character: string): string {
  return `U+${character.codePointAt(0)!.toString(16).toUpperCase().padStart(4, '0')}`;
}
