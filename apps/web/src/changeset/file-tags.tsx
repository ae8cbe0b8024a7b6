import type { ReactNode } from 'react';
import type { WarningKind } from '#proposals';
import { StaleTag } from '../proposal/labels';
import type { ChangedFile } from './groups';

const TAGS: Record<WarningKind, string> = {
  reveals: 'Reveals',
  textLost: 'Loses text',
  changedInMove: 'Altered',
  invalidSyntax: 'Bad syntax',
  invisibleText: 'Invisible text',
  danglingLinks: 'Links',
  divertedLinks: 'Links',
  brokenLinks: 'Links',
  leftBehind: 'Left behind',
  mentions: 'Old name',
};

/** Says that one of the files is stale or is warned of, with at `most` this many tags. */
export function FileTags({ files, most }: { files: ChangedFile[]; most: number }): ReactNode {
  const isStale = files.some(({ staleReason }) => staleReason);
  const tags = new Set(files.flatMap(({ warnings }) => warnings.map((kind) => TAGS[kind])));
  return (
    <>
      {isStale && <StaleTag />}
      {[...tags].slice(0, most - Number(isStale)).map((tag) => (
        <span key={tag} className="tag warning">
          {tag}
        </span>
      ))}
    </>
  );
}
