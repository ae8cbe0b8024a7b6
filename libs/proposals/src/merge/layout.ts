const BOM = '\ufeff';

export type Three<T> = [before: T, after: T, current: T];

/**
 * Takes the byte order mark, the kind of line end and the final line end off three versions, so
 * that an editor's change to these collides with nothing. `restore` puts the merged ones back.
 */
export function setLayoutAside(versions: Three<string>): {
  texts: Three<string>;
  restore: (merged: string) => string;
} {
  const bom = choose(versions.map((text) => text.startsWith(BOM)));
  const bare = versions.map((text) => (text.startsWith(BOM) ? text.slice(1) : text));

  const hasCrlf = bare.map((text) => text.includes('\r\n'));
  const mixed = bare.some((text, at) => hasCrlf[at] && /(?<!\r)\n|\r\r\n/.test(text));
  const crlf = !mixed && choose(bare.map((text, at) => (text.includes('\n') ? hasCrlf[at] : null)));
  const unix = mixed ? bare : bare.map((text) => text.replaceAll('\r\n', '\n'));

  const open = unix.map((text) => (text === '' ? null : !text.endsWith('\n')));
  return {
    texts: unix.map((text, at) => (open[at] ? `${text}\n` : text)) as Three<string>,
    restore: (merged) => {
      const text = choose(open) && merged.endsWith('\n') ? merged.slice(0, -1) : merged;
      return (bom ? BOM : '') + (crlf ? text.replaceAll('\n', '\r\n') : text);
    },
  };
}

/** The value of the side that changed it. A text too short to tell has none. */
function choose([before, after, current]: (boolean | null | undefined)[]): boolean {
  return (current === before ? (after ?? current) : (current ?? after ?? before)) ?? false;
}
