import { formatPatch, structuredPatch, type StructuredPatchHunk } from 'diff';
import type { Change } from '#proposals';

/** Finding the shortest diff is quadratic at worst. Past this, the whole text shows as replaced. */
const TIME_LIMIT_MS = 250;

export function unifiedDiff({ path, newPath, before, after }: Change): string {
  const oldFileName = before === null ? '/dev/null' : `a/${path}`;
  const newFileName = after === null ? '/dev/null' : `b/${newPath ?? path}`;
  const options = { context: 3, timeout: TIME_LIMIT_MS };
  const hunks = structuredPatch('', '', before ?? '', after ?? '', '', '', options)?.hunks;
  return formatPatch(
    {
      oldFileName,
      newFileName,
      oldHeader: undefined,
      newHeader: undefined,
      hunks: hunks ?? [replacement(before ?? '', after ?? '')],
    },
    { includeIndex: false, includeUnderline: false, includeFileHeaders: true },
  );
}

function replacement(before: string, after: string): StructuredPatchHunk {
  const [removed, added] = [side('-', before), side('+', after)];
  return {
    oldStart: 1,
    oldLines: removed.count,
    newStart: 1,
    newLines: added.count,
    lines: removed.lines.concat(added.lines),
  };
}

function side(sign: string, text: string): { count: number; lines: string[] } {
  const lines = text.split('\n').map((line) => sign + line);
  if (lines.at(-1) === sign) return { count: lines.length - 1, lines: lines.slice(0, -1) };
  return { count: lines.length, lines: lines.concat('\\ No newline at end of file') };
}
