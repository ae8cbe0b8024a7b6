import type { ReactNode } from 'react';
import { codePoints, nameHidden, spellOutHidden, splitAtHidden } from './hidden-characters';

const MAX_PARTS = 60;

/** Text from a note or an agent, with its hidden characters replaced by their names. */
export function Revealed({ children }: { children: string }): ReactNode {
  const parts = splitAtHidden(children);
  // An element for each of many thousands would take seconds to lay out.
  if (parts.length > MAX_PARTS) return spellOutHidden(children);
  return parts.map((part, index) =>
    index % 2 ? (
      <span key={index} className="hidden-character" dir="ltr" title={codePoints(part)}>
        {nameHidden(part)}
      </span>
    ) : (
      part
    ),
  );
}

/** `Revealed`, isolated so that right-to-left text cannot reorder the page's words around it. */
export function Text({ children }: { children: string }): ReactNode {
  return (
    <bdi>
      <Revealed>{children}</Revealed>
    </bdi>
  );
}

export function Path({ path }: { path: string }): ReactNode {
  const cut = path.lastIndexOf('/', path.length - 2) + 1;
  return (
    <span className="path">
      {cut > 0 && (
        <span className="folder">
          <Revealed>{path.slice(0, cut)}</Revealed>
        </span>
      )}
      <span className="name">
        <Revealed>{path.slice(cut)}</Revealed>
      </span>
    </span>
  );
}

export function PathChange({ path, newPath }: { path: string; newPath?: string }): ReactNode {
  return (
    <>
      <Path path={path} />
      {newPath && (
        <>
          <span className="muted"> → </span>
          <Path path={newPath} />
        </>
      )}
    </>
  );
}
