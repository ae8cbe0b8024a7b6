import { useState, type ReactNode } from 'react';
import { count } from '#clients';
import { Revealed } from '../text/text';
import { lineEndOf } from './compare';
import type { MarkedPiece } from './passages';
import { splitsPair, type Piece } from './words';

const END_NAMES: Record<string, string> = { '\n': 'LF', '\r\n': 'CRLF', '\r': 'CR' };
const MAX_CHARACTERS = { same: 900, removed: 4000, added: 4000 };
const MORE_CHARACTERS = 20_000;
const KEPT_AT_END = 200;

interface LineTextProps {
  pieces: MarkedPiece[];
  /** The line is in both texts, so only its changed words are removed or added. */
  edited: boolean;
  /** The note's usual line end, which goes without saying on a line that is wholly new or gone. */
  usualEnd: string;
  without?: 'removed' | 'added';
}

export function LineText({ pieces, edited, usualEnd, without }: LineTextProps): ReactNode {
  return pieces.map(({ kind, text, differs }, index) => {
    if (kind === without) return null;
    const className = differs && 'differs';
    const isLast = index === pieces.length - 1;
    // A CR inside a line is a hidden character, and is shown as one.
    const end = isLast || text.endsWith('\n') ? lineEndOf(text) : '';
    const body = text.slice(0, text.length - end.length);
    if (kind === 'same') {
      return (
        <span key={index} className={className}>
          <Clipped kind={kind} text={body} />
        </span>
      );
    }

    const Tag = kind === 'added' ? 'ins' : 'del';
    const words = isLast || end !== '' || body.trim() === '' ? body.trimEnd() : body;
    return (
      <Tag key={index} className={className}>
        <Clipped kind={kind} text={words} />
        <Clipped kind={kind} text={body.slice(words.length)} spaces />
        {(edited ? end !== '' : isLast && end !== usualEnd) && (
          <span className="line-end">{END_NAMES[end] ?? 'no line end'}</span>
        )}
      </Tag>
    );
  });
}

/** A line can be megabytes long. Its middle is then left out, with a button that says how much. */
function Clipped({ kind, text, spaces }: Piece & { spaces?: boolean }): ReactNode {
  const [limit, setLimit] = useState(MAX_CHARACTERS[kind]);
  const show = (part: string): ReactNode =>
    spaces ? (
      <span className="spaces">
        <Revealed>{part.replaceAll(' ', '·').replaceAll('\t', '→')}</Revealed>
      </span>
    ) : (
      <Revealed>{part}</Revealed>
    );
  if (text === '') return null;
  if (text.length <= limit) return show(text);

  const cut = (at: number): number => at + Number(splitsPair(text, at));
  const [from, to] = [cut(limit - 3 * KEPT_AT_END), cut(text.length - KEPT_AT_END)];
  return (
    <>
      {show(text.slice(0, from))}
      <button className="clip" onClick={() => setLimit(limit + MORE_CHARACTERS)}>
        {count(to - from, `more ${kind === 'same' ? 'unchanged' : kind} character`)}
      </button>
      {show(text.slice(to))}
    </>
  );
}
