const ENTITIES = new Map(
  Object.entries({ amp: '&', lt: '<', gt: '>', quot: '"', apos: "'", nbsp: '\u00a0', szlig: 'ß' }),
);
/** An entity such as `&eacute;` is a letter and the name of its accent. */
const ACCENTS = new Map(
  Object.entries({
    grave: '\u0300',
    acute: '\u0301',
    circ: '\u0302',
    tilde: '\u0303',
    uml: '\u0308',
    ring: '\u030a',
    caron: '\u030c',
    cedil: '\u0327',
  }),
);
const ESCAPE = /\\([!-/:-@[-`{-~])|&([a-zA-Z]{2,6});|&#(\d{1,7}|[xX][\da-fA-F]{1,6});/g;
const PERCENT_RUN = /(?:%[\da-f]{2}){1,3000}/gi;
const UTF_8 = new TextDecoder('utf-8', { ignoreBOM: true });

export function decodePath(written: string): string {
  if (!/[\\&%]/.test(written)) return written;
  return written
    .replace(ESCAPE, (whole, escaped?: string, name?: string, number?: string) => {
      if (number === undefined) return escaped ?? namedEntity(name ?? '') ?? whole;
      const code = Number(`0${number}`);
      return code <= 0x10ffff ? String.fromCodePoint(code) : whole;
    })
    .replace(PERCENT_RUN, percentDecoded);
}

/** Unlike `decodeURIComponent`, this takes bytes that are no UTF-8. */
function percentDecoded(run: string): string {
  const bytes = Uint8Array.from(run.slice(1).split('%'), (hex) => parseInt(hex, 16));
  return UTF_8.decode(bytes);
}

function namedEntity(name: string): string | undefined {
  const accent = ACCENTS.get(name.slice(1));
  return accent ? (name.charAt(0) + accent).normalize() : ENTITIES.get(name);
}

/** Spells `Parent#Child` as `encodePath` does a path. A heading that stays keeps its spelling. */
export function encodeFragment(fragment: string, written: string, wrapped: boolean): string {
  const known = new Map(written.split(/(?<!&)#/).map((name) => [decodePath(name), name]));
  return fragment
    .split('#')
    .map((name) => known.get(name) ?? encodePath(name, written, wrapped))
    .join('#');
}

/** Spells a path for a URL, in the manner of the one `written` there before. */
export function encodePath(path: string, written: string, wrapped: boolean): string {
  if (!/[^\w./-]/.test(path + written)) return path;
  const known = new Map(written.split('/').map((part) => [decodePath(part), part]));
  const encodesAccents = /%[89a-f][\da-f]/i.test(written);
  const encoded = new Set(written.toUpperCase().match(/%[2-7][\dA-F]/g));
  if (!wrapped) encoded.add('%20');
  if (encoded.has('%28') || encoded.has('%29')) encoded.add('%28').add('%29');

  const encodePart = (part: string): string => {
    const plainParentheses = wrapped || /^[^()]*(?:\([^()]*\)[^()]*)*$/.test(part);
    return part.replace(/[^\w.-]/gu, (character, at: number) => {
      const code = percentEncoded(character);
      if (character > '~')
        return encodesAccents || (!wrapped && /\s/.test(character)) ? code : character;
      if (encoded.has(code) || /[\p{Cc}#<>\\|:?"`]/u.test(character)) return code;
      if (character === '%') return !wrapped || /^%[\da-f]{2}/i.test(part.slice(at)) ? code : '%';
      if (character === '&') return /^&#?\w+;/.test(part.slice(at)) ? code : '&';
      if (character !== '(' && character !== ')') return character;
      if (/\\[()]/.test(written)) return `\\${character}`;
      return plainParentheses ? character : code;
    });
  };
  return path
    .split('/')
    .map((part) => known.get(part) ?? encodePart(part))
    .join('/');
}

function percentEncoded(character: string): string {
  const bytes = [...new TextEncoder().encode(character)];
  return bytes.map((byte) => `%${byte.toString(16).toUpperCase().padStart(2, '0')}`).join('');
}
