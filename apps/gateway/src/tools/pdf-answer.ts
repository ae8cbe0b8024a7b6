import { isRefused, type Refused, refuse } from '#proposals';
import { advance, characterCount } from '../arguments/characters';
import { TooMuchWork } from '../load/side-thread';
import { fillPage } from './answer-size';
import type { PdfFault, PdfRequest, PdfText, readPdf } from './read-pdf';
import { LONG_ANSWER } from './shared-arguments';
import type { ToolContext } from './tool';

/**
 * An offset in a PDF is this for each earlier page, plus a place in its own. Counting characters
 * from the start would mean reading all the earlier pages again for each answer.
 */
const OFFSETS_PER_PAGE = 10_000_000;

const FAULTS: Record<PdfFault, [cause: string, hint: string]> = {
  encrypted: ['is encrypted, and needs a password', 'Ask the person for a copy without one.'],
  damaged: ['is damaged, or is not a PDF', 'Ask the person for another copy.'],
};
const SCANNED = 'It is probably scanned, and Lettuce does not recognise text in pictures.';

/** A part of the text, in which each page starts with its number. */
export async function pdfAnswer(
  { path, bytes }: { path: string; bytes: Buffer },
  { page = 1, offset }: { page?: number; offset?: number },
  context: ToolContext,
): Promise<object> {
  const start = offset || (page - 1) * OFFSETS_PER_PAGE;
  const [firstPage, skipped] = [Math.floor(start / OFFSETS_PER_PAGE) + 1, start % OFFSETS_PER_PAGE];
  const size = bytes.length;
  const read = await pagesOf(path, { bytes, firstPage, characters: LONG_ANSWER }, context);
  if (isRefused(read)) return read;
  const { pageCount, pages } = read;
  if (pages.length === 0) {
    return refuse('invalidArguments', `${path} has no page ${firstPage}, but ${pageCount} pages.`);
  }
  const hasText = pages.some(Boolean);
  if (!hasText && pages.length === pageCount) {
    if (pages.includes(null)) return refusalFor(path, 'damaged');
    return refuse('unsupportedFile', `${path} has no text.`, SCANNED);
  }

  const parts = pages.map((text, at) => labelled(firstPage + at, text));
  const text = parts.join('');
  const from = advance(text, 0, skipped, parts[0]?.length ?? 0);
  const offsetAt = (place: number): number | undefined => {
    let [number, rest] = [firstPage, place];
    for (const part of parts) {
      if (rest < part.length) {
        return (number - 1) * OFFSETS_PER_PAGE + characterCount(part.slice(0, rest));
      }
      [number, rest] = [number + 1, rest - part.length];
    }
    return number > pageCount ? undefined : (number - 1) * OFFSETS_PER_PAGE;
  };
  const fieldsFor = (count: number): object => {
    const to = advance(text, from, count, text.length);
    return { nextOffset: offsetAt(to), content: text.slice(from, to) };
  };
  const hint = hasText ? undefined : `These pages have no text. ${SCANNED}`;
  const fixed = { path, mimeType: 'application/pdf', size, pages: pageCount, hint };
  return fillPage(fixed, Math.min(LONG_ANSWER, text.length - from), fieldsFor, context.maxBytes);
}

async function pagesOf(
  path: string,
  request: PdfRequest,
  { sideThread }: ToolContext,
): Promise<PdfText | Refused> {
  try {
    const read = await sideThread.runBounded<typeof readPdf>(
      { module: 'read-pdf', name: 'readPdf' },
      request,
    );
    return typeof read === 'string' ? refusalFor(path, read) : read;
  } catch (error) {
    if (!(error instanceof TooMuchWork)) throw error;
    return refuse('tooLarge', `${path} takes too much ${error.resource} to read.`);
  }
}

function labelled(number: number, text: string | null): string {
  if (!text) return `[Page ${number}: ${text === null ? 'damaged' : 'no text'}]\n\n`;
  return `[Page ${number}]\n${text}\n\n`;
}

function refusalFor(path: string, fault: PdfFault): Refused {
  const [cause, hint] = FAULTS[fault];
  return refuse('unsupportedFile', `${path} ${cause}.`, hint);
}
