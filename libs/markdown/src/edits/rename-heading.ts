import { headingKey, linkTextOf } from '../links/outline';
import { quote, refuse, type TextRefused } from '../refusal';
import type { Heading } from '../syntax/blocks';
import { applySplices, startOfLine, trimmedEnd, type Splice } from '../text';
import { findHeading, sectionHeadings } from './headings';

/** A single `#` with no space after it belongs to the text, as in "#1 priority". */
const LEADING_MARKS = /^(?:#{2,6}|#(?!\S))/;

/** Changes a heading's text and no link. */
export function renameHeading(
  text: string,
  heading: string,
  newHeading: string,
): { text: string } | TextRefused {
  const title = newHeading.trim().replace(LEADING_MARKS, '').trim();
  if (title === '' || /[\r\n]/.test(title)) {
    return refuse('invalidArguments', 'newHeading must be one line of text.');
  }
  if (linkTextOf(title) === '') {
    return refuse('invalidArguments', `No link could name the heading ${quote(title)}.`);
  }
  const found = findHeading(text, heading);
  if ('error' in found) return found;
  const { match, headings } = found;
  const index = headings.indexOf(match);

  const newKey = headingKey(title);
  const twin = headings.find((each) => each !== match && headingKey(each.text) === newKey);
  if (twin) {
    const message = `The note already has the heading ${quote(twin.text)}.`;
    return refuse(
      'invalidArguments',
      message,
      'Links could not tell the two apart. Choose another.',
    );
  }

  const result = applySplices(text, [retitle(text, match, title)]);
  const after = sectionHeadings(result);
  if (after?.length !== headings.length || after[index]?.text !== title) {
    const message = `${quote(title)} would not be read as that heading's text.`;
    return refuse('invalidArguments', message, 'Leave out the Markdown marks at its start or end.');
  }
  return { text: result };
}

function retitle(text: string, heading: Heading, title: string): Splice {
  const { from, to, level, style } = heading;
  if (style === 'setext') {
    const underline = startOfLine(text, trimmedEnd(text, from, to));
    return { from, to: trimmedEnd(text, from, underline), text: title };
  }
  const start = text.indexOf(heading.text, from + level);
  return { from: start, to: start + heading.text.length, text: heading.text ? title : ` ${title}` };
}
