// A quick, loose reading of links. Unlike the parser it also sees those in code.

/** A wikilink up to its label, or the destination of a Markdown, HTML or formula link. */
const TARGET =
  /(?<=\[\[)[^[\]|\n]+|(?<=\]\()[^()[\]\n]+|(?<=(?:(?:[lL]ink|linksTo|file|image)\(|src=|srcset=|poster=|href=)\\?["'])[^"'\n]+/g;

export interface LooseLink {
  target: string;
  fragment: string;
}

export function looseLinksIn(text: string): LooseLink[] {
  return (text.match(TARGET) ?? []).map(parse);
}

export function replaceLooseLinks(text: string, replace: (link: LooseLink) => string): string {
  return text.replace(TARGET, (written) => replace(parse(written)));
}

function parse(written: string): LooseLink {
  const [target = '', ...fragments] = decode(written.replace(/^<|[>\\]$/g, '')).split('#');
  return { target: target.trim(), fragment: fragments.at(-1) ?? '' };
}

function decode(written: string): string {
  try {
    return decodeURIComponent(written);
  } catch {
    return written;
  }
}
