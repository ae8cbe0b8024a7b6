// Obsidian's wikilinks and formulas, as plugins for the parser. Each is one token, so that nothing
// inside it is read as Markdown.
import type { Token } from 'mdast-util-from-markdown';
import type { Code, State, Tokenizer } from 'micromark-util-types';
import type { Processor } from 'unified';
import { formulasIn } from '#markdown';
import type { Tree } from './parse';

declare module 'micromark-util-types' {
  interface TokenTypeMap {
    wikilink: 'wikilink';
    formula: 'formula';
  }
}

interface Syntax {
  name: 'wikilink' | 'formula';
  /** The characters that it can start with. */
  starts: number[];
  tokenize: Tokenizer;
  toElement: (
    written: string,
    token: Token,
  ) => Pick<Tree, 'tagName' | 'properties'> & { text: string };
}

const [BANG, DOLLAR, OPEN, CLOSE] = [33, 36, 91, 93];

/** The parser gives the end of the text as null, and line ends as the codes below -2. */
const isLineEnd = (code: Code): boolean => code === null || code < -2;

function addSyntax(processor: Processor, { name, starts, tokenize, toElement }: Syntax): void {
  const data = processor.data();
  const text = Object.fromEntries(starts.map((code) => [code, { tokenize }]));
  (data.micromarkExtensions ??= []).push({ text });
  (data.fromMarkdownExtensions ??= []).push({
    enter: {
      [name](token) {
        const { tagName, properties, text } = toElement(this.sliceSerialize(token), token);
        const hChildren = [{ type: 'text' as const, value: text }];
        // Any inline kind of node would do, since its `data` replaces the element that it makes.
        const data = { hName: tagName, hProperties: properties, hChildren };
        this.enter({ type: 'emphasis', children: [], data }, token);
      },
    },
    exit: {
      [name](token) {
        this.exit(token);
      },
    },
  });
}

const tokenizeWikilink: Tokenizer = (effects, ok, nok) => {
  const expect =
    (wanted: Code, next: State): State =>
    (code) => {
      if (code !== wanted) return nok(code);
      effects.consume(code);
      return next;
    };
  const end: State = (code) => {
    effects.exit('wikilink');
    return ok(code);
  };
  const inside: State = (code) => {
    if (code === CLOSE) return expect(CLOSE, expect(CLOSE, end))(code);
    if (isLineEnd(code) || code === OPEN) return nok(code);
    effects.consume(code);
    return inside;
  };
  const first: State = (code) => (code === CLOSE ? nok(code) : inside(code));
  const start = expect(OPEN, expect(OPEN, first));
  return (code) => {
    effects.enter('wikilink');
    return code === BANG ? expect(BANG, start)(code) : start(code);
  };
};

/** `[[…]]` and `![[…]]`. */
export function remarkWikilinks(this: Processor): void {
  addSyntax(this, {
    name: 'wikilink',
    starts: [BANG, OPEN],
    tokenize: tokenizeWikilink,
    toElement(written) {
      const inner = written.slice(written.indexOf('[[') + 2, -2);
      // In a table the bar is written with a backslash.
      const [target = '', ...labels] = inner.split(/\\?\|/);
      const alt = labels.join('|');
      const text = alt || target.replace(/^#/, '').replaceAll('#', ' > ');
      return written.startsWith('!')
        ? { tagName: 'embed', properties: { src: target, alt }, text }
        : { tagName: 'a', properties: { href: target }, text };
    },
  });
}

/**
 * The plugin for the formulas of this body, and the text to parse with it. In that text each formula
 * is on one line, since the parser would end it at a blank line or at one like a list item.
 */
export function withFormulas(body: string): {
  text: string;
  remarkFormulas: (this: Processor) => void;
} {
  const ends = new Map<number, number>();
  let text = '';
  for (const { from, to } of formulasIn(body)) {
    ends.set(from, to);
    text += body.slice(text.length, from) + body.slice(from, to).replaceAll('\n', ' ');
  }
  const syntax: Syntax = {
    name: 'formula',
    starts: [DOLLAR],
    tokenize(effects, ok, nok) {
      const end = ends.get(this.now().offset);
      if (end === undefined) return nok;
      const inside: State = (code) => {
        if (isLineEnd(code) || this.now().offset >= end) {
          effects.exit('formula');
          return ok(code);
        }
        effects.consume(code);
        return inside;
      };
      return (code) => {
        effects.enter('formula');
        return inside(code);
      };
    },
    toElement: (_, { start, end }) => {
      // Its later lines repeat the indentation and the quotation marks that its first line has.
      const line = body.slice(start.offset - start.column + 1, start.offset);
      const margin = new RegExp(`\\n[ \\t>]{0,${line.search(/[^\s>*+.)\d-]|$/)}}`, 'g');
      return { tagName: 'math', text: body.slice(start.offset, end.offset).replace(margin, '\n') };
    },
  };
  return {
    text: text + body.slice(text.length),
    remarkFormulas() {
      addSyntax(this, syntax);
    },
  };
}
