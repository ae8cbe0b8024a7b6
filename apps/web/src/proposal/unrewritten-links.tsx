import type { ReactNode } from 'react';
import { CloseButton, Dialog } from '../controls/dialog';
import { SomeOf } from '../controls/some-of';
import { Store, useStore } from '../store';
import { Path } from '../text/text';

/** Files whose links an accept could not rewrite. They are shown until dismissed. */
const unrewritten = new Store<{ paths: string[] }>({ paths: [] });

export function showUnrewrittenLinks(paths: string[]): void {
  unrewritten.set({ paths: [...unrewritten.get().paths, ...paths] });
}

export function UnrewrittenLinks(): ReactNode {
  const { paths } = useStore(unrewritten);
  const close = (): void => unrewritten.set({ paths: [] });
  if (paths.length === 0) return null;
  return (
    <Dialog title="Accepted, but some links were not rewritten" onClose={close}>
      <p>These files could not be changed, so their links may still use an old name:</p>
      <SomeOf items={paths}>{(path) => <Path path={path} />}</SomeOf>
      <CloseButton onClick={close}>Close</CloseButton>
    </Dialog>
  );
}
