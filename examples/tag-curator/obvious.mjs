const MENTIONS = 3;
const FRONTMATTER = /^\ufeff?---\r?\n[^]*?\n---/;
const NOT_PROSE = /^(```|~~~)[^]*?^\1|`[^`\n]*`|\w+:\/\/\S+|!\[\[.*?\]\]/gm;
const TEMPLATE_FOLDER = /(?:^|\/)[^/\p{L}]*templates?\//iu;
const TEMPLATE_CODE = /<%[^]*?%>|\{\{\s*(?:date|time|title)\b[^}]*\}\}/i;

/** The words that a tag stands for: `food/street-food` is "street food". */
export function phraseOf(tag) {
  return wordsOf(tag.split('/').at(-1)).join(' ');
}

/** Why the note obviously should have the tag, or undefined. */
export function whyObvious(note, tag) {
  if (isTemplate(note)) return undefined;
  const wanted = tag.toLowerCase();
  if (note.tags.some((had) => `${had.toLowerCase()}/`.startsWith(`${wanted}/`))) return undefined;

  const phrase = phraseOf(tag);
  const title = note.path.split('/').at(-1).replace(/\.md$/, '');
  if (count(phrase, title) > 0) return `"${phrase}" is in the title`;
  const mentions = count(phrase, note.content.replace(FRONTMATTER, '').replace(NOT_PROSE, ' '));
  return mentions >= MENTIONS ? `"${phrase}" is mentioned ${mentions} times` : undefined;
}

/** A tag on a template would be copied into every note that is made from it. */
function isTemplate({ path, content }) {
  return TEMPLATE_FOLDER.test(path) || TEMPLATE_CODE.test(content.replace(NOT_PROSE, ' '));
}

function count(phrase, text) {
  return (
    wordsOf(text)
      .join(' ')
      .match(new RegExp(`(?<!\\S)${phrase}(?!\\S)`, 'g'))?.length ?? 0
  );
}

function wordsOf(text) {
  return (
    text
      .normalize()
      .toLowerCase()
      .match(/[\p{L}\p{M}\p{N}]+/gu) ?? []
  );
}
