// Notes, paths and reasons are written by agents. None of it may move the cursor, recolour or
// reorder the screen, or hide in it. Joiners stay, since emoji and several scripts need them.
const UNSAFE = /(?![\u200c\u200d])[\p{Cc}\p{Cf}\p{Cs}\p{Zl}\p{Zp}]/gu;

/** For a value that must stay on its line. */
export function visibleLine(text: string): string {
  return text.replace(UNSAFE, spelledOut);
}

/** Keeps line feeds and tabs. */
export function visibleText(text: string): string {
  return text.replace(UNSAFE, (found) => ('\n\t'.includes(found) ? found : spelledOut(found)));
}

/** JSON that parses to the same value, with those characters as escapes. */
export function visibleJson(value: unknown): string {
  const escaped = (unit: string): string => `\\u${hex(unit).toLowerCase()}`;
  return JSON.stringify(value, null, 2).replace(UNSAFE, (found) =>
    found === '\n' ? found : found.split('').map(escaped).join(''),
  );
}

function spelledOut(character: string): string {
  return `<U+${hex(character)}>`;
}

function hex(character: string): string {
  return (character.codePointAt(0) ?? 0).toString(16).toUpperCase().padStart(4, '0');
}
