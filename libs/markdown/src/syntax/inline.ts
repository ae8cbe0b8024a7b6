import { tagAt } from '../tags';
import { finder, type Range } from '../text';
import { definition, inlineDestination, markdownLink } from './destination';
import { htmlLinks } from './html';
import { wikilink, type Link } from './link';

/** The range is that of the name, without its `#`. */
export interface Tag extends Range {
  name: string;
}

export interface Inline {
  links: Link[];
  tags: Tag[];
  /** Where each dollar sign outside code and links stands. */
  dollars: number[];
  /** Where each `%%` outside code and links stands. */
  commentMarks: number[];
}

/**
 * `markup` is code, an HTML tag, or where a link leads. `label` is the text that a link shows.
 * `brackets` is a pair that no destination follows, and `definition` is `[label]: destination`.
 */
export interface Span extends Range {
  kind: 'markup' | 'label' | 'brackets' | 'definition';
}

interface Options {
  /** The text is a row of a table, so a bar starts a cell. */
  isRow?: boolean;
  /** The spans are added to this list, in the order in which they end. */
  spans?: Span[];
}

/** What may stand before a tag: the start of a line or of a word, and then marks of emphasis. */
const BEFORE_A_TAG = /(?<=(?:^|\s|\n>{1,8}|<br ?\/?>)(?:[*_]|==|~~){0,6})/y;
const BEFORE_A_TAG_IN_A_CELL = /(?<=(?<!\\)\|(?:[*_]|==|~~){0,6})/y;
/** The underscores of an emphasis that is still open. */
const OPEN_UNDERSCORES = /(?<=(?:^|[\s|*=~])(_{1,3})(?!\s)[^_]{0,500})/y;
const AUTOLINK = /<[a-z][a-z\d+.-]{1,31}:[^\s<>]*>/iy;
const HTML_TAG =
  /<[a-z][a-z\d-]*(?:\s+[a-z_:][\w.:-]*(?:\s*=\s*(?:[^\s"'=<>`]+|'[^']*'|"[^"]*"))?){0,64}\s*\/?>/iy;
const HIDES_HTML = /<(?:!--|(code|pre|script|style|textarea)[\s>])/iy;

/** False if each `#` follows a character that no tag can follow, as in a URL or `[[Note#Part]]`. */
export function mayHoldTag(text: string): boolean {
  // A footnote's text may start straight after its colon.
  return /(?<![^\s>|*_=~:])#[^\s#]/.test(text);
}

/** Finds the links and tags of one block, in one pass from left to right. */
export function scanInline(text: string, options: Options = {}): Inline {
  return new InlineScan(text, options).run();
}

class InlineScan {
  private readonly found: Inline = { links: [], tags: [], dollars: [], commentMarks: [] };
  /** Where the brackets that are still open stand. */
  private readonly openers: number[] = [];
  /** How many of `openers` have a link inside. Links do not nest, so these can only start images. */
  private inactiveOpeners = 0;
  /** Where the last run of backticks of each length starts. */
  private lastRuns: Map<number, number> | undefined;
  /** HTML before this offset is inside a comment or a code element, and holds no links. */
  private hiddenUntil = 0;
  private closers: Map<string, (from: number) => number> | undefined;
  private readonly next: Record<'open' | 'close' | 'line' | 'codeEnd', (from: number) => number>;

  constructor(
    private readonly text: string,
    private readonly options: Options,
  ) {
    this.next = {
      open: finder(text, '[['),
      close: finder(text, ']]'),
      line: finder(text, '\n'),
      codeEnd: finder(text, '</code>'),
    };
  }

  run(): Inline {
    const marks = /[\\`<[\]#$]|%(?=%)/g;
    marks.lastIndex = this.definitions();
    while (marks.test(this.text)) marks.lastIndex = this.step(marks.lastIndex - 1);
    return this.found;
  }

  private definitions(): number {
    let at = 0;
    for (let next; (next = definition(this.text, at)); at = next.end) {
      this.add(markdownLink(this.text, next));
      this.span('definition', at, next.end);
    }
    return at;
  }

  private step(at: number): number {
    switch (this.text[at]) {
      case '\\':
        return at + 2;
      case '`':
        return this.span('markup', at, this.code(at));
      case '<':
        return this.span('markup', at, this.html(at));
      case '[':
        return this.open(at);
      case ']':
        return this.close(at);
      case '#':
        return this.tag(at);
      case '%':
        this.found.commentMarks.push(at);
        return at + 2;
      default:
        this.found.dollars.push(at);
        return at + 1;
    }
  }

  private code(at: number): number {
    const { text } = this;
    if (!this.lastRuns) {
      this.lastRuns = new Map();
      for (const run of text.matchAll(/`+/g)) this.lastRuns.set(run[0].length, run.index);
    }
    const afterRun = (from: number): number => {
      while (text[from] === '`') from++;
      return from;
    };
    let end = afterRun(at);
    const length = end - at;
    if ((this.lastRuns.get(length) ?? -1) < end) return end;
    for (;;) {
      const start = text.indexOf('`', end);
      end = afterRun(start);
      if (end - start === length) return end;
    }
  }

  private html(at: number): number {
    const codeEnd = this.text.startsWith('<code>', at) ? this.next.codeEnd(at) : Infinity;
    if (codeEnd < Infinity) return codeEnd;
    AUTOLINK.lastIndex = HTML_TAG.lastIndex = at;
    if (AUTOLINK.test(this.text)) return AUTOLINK.lastIndex;
    const tag = HTML_TAG.exec(this.text)?.[0];
    if (at >= this.hiddenUntil) {
      if (tag?.includes('=')) for (const link of htmlLinks(tag, at)) this.add(link);
      this.hiddenUntil = this.endOfHidden(at);
    }
    return at + (tag?.length ?? 1);
  }

  /** Where the comment or code element that starts at `at` ends. It is `at` if there is none. */
  private endOfHidden(at: number): number {
    HIDES_HTML.lastIndex = at;
    const opener = HIDES_HTML.exec(this.text);
    if (!opener) return at;
    const closer = opener[1] ? `</${opener[1].toLowerCase()}` : '-->';
    const next = this.closers?.get(closer) ?? finder(this.text, closer);
    (this.closers ??= new Map()).set(closer, next);
    const end = next(at + 2);
    // With no closer it runs to the end of the block that it starts, and inside prose it is text.
    return end < Infinity || at === 0 ? end : at;
  }

  private open(at: number): number {
    const { text, next } = this;
    const close = text[at + 1] === '[' ? next.close(at + 2) : Infinity;
    if (close < next.line(at) && close < next.open(at + 1)) {
      const inner = text.slice(at + 2, close);
      if (!/^[^|#]*\]\(/.test(inner)) {
        this.add(wikilink(inner, at + 2));
        const bar = inner.indexOf('|');
        const label = bar < 0 ? close : at + 3 + bar;
        this.span('markup', at, label);
        this.span('label', label, close);
        // "[[1]](Notes.md)" is also a Markdown link, whose text is "[1]".
        return this.destination(close + 2) ?? close + 2;
      }
    }
    this.openers.push(at);
    return at + 1;
  }

  private close(at: number): number {
    const from = this.openers.pop();
    const isInactive = this.openers.length < this.inactiveOpeners;
    this.inactiveOpeners = Math.min(this.inactiveOpeners, this.openers.length);
    if (from === undefined) return at + 1;
    const isImage = this.text[from - 1] === '!' && this.text[from - 2] !== '\\';
    if (isInactive && !isImage) return at + 1;
    const end = this.destination(at + 1);
    if (end === null) return this.span('brackets', from, at + 1);
    if (!isImage) this.inactiveOpeners = this.openers.length;
    this.span('label', from + 1, at);
    return end;
  }

  private destination(at: number): number | null {
    const destination = inlineDestination(this.text, at);
    if (!destination) return null;
    this.add(markdownLink(this.text, destination));
    return this.span('markup', at, destination.end);
  }

  private tag(at: number): number {
    const { text, found } = this;
    const before = (pattern: RegExp): RegExpExecArray | null => {
      pattern.lastIndex = at;
      return pattern.exec(text);
    };
    const mayStart =
      found.tags.at(-1)?.to === at ||
      before(BEFORE_A_TAG) ||
      (this.options.isRow && before(BEFORE_A_TAG_IN_A_CELL));
    let name = mayStart ? tagAt(text, at + 1) : null;
    // In "_#loaf_" the last underscore closes the emphasis, though a tag may hold one.
    const closer = name?.endsWith('_') ? before(OPEN_UNDERSCORES)?.[1] : undefined;
    if (closer && name?.endsWith(closer)) name = tagAt(name.slice(0, -closer.length), 0);
    if (name !== null) found.tags.push({ from: at + 1, to: at + 1 + name.length, name });
    return at + 1;
  }

  private span(kind: Span['kind'], from: number, to: number): number {
    this.options.spans?.push({ kind, from, to });
    return to;
  }

  private add(link: Link | null): void {
    if (link) this.found.links.push(link);
  }
}
