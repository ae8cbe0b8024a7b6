import { useMemo, type ReactNode } from 'react';
import { count } from '#clients';
import { ancestorsOf, foldName } from '#markdown';
import { Access, type AccessLevel, type StillHidden } from '#proposals';
import { CloseButton, Confirm, Dialog } from '../controls/dialog';
import { LoadFailure } from '../controls/notice';
import { SomeOf } from '../controls/some-of';
import { useFolders, VAULT } from '../rules/folders';
import { NoteCounts } from '../rules/note-counts';
import { Path } from '../text/text';
import type { Key } from '../server/keys';

interface ShowDialogProps {
  agent: Key;
  paths: string[];
  onConfirm: (paths: string[]) => void;
  onClose: () => void;
}

const OUTCOMES: Record<AccessLevel, string> = {
  hidden: 'A folder rule hides it, so the key still will not see it',
  read: 'The key can then read it',
  propose: 'The key can then read it, and propose changes',
  write: 'The key can then read it, and change it without review',
};

/** Names all that showing these paths would release, and what the key could then do with it. */
export function ShowDialog({ agent, paths, onConfirm, onClose }: ShowDialogProps): ReactNode {
  const { folders, error } = useFolders();
  const { mode, rules } = agent;
  const access = useMemo(() => new Access({ mode, rules }), [mode, rules]);
  const [released, left] = useMemo(() => partition(agent.stillHidden, paths), [agent, paths]);
  const notesIn = useMemo(
    () => new Map(folders?.map(({ path, totalNotes }) => [path, totalNotes])),
    [folders],
  );
  if (released.length === 0) {
    return (
      <Dialog title="Nothing is left to show" onClose={onClose}>
        <p>What you chose has since been moved, deleted or shown.</p>
        <CloseButton onClick={onClose}>Close</CloseButton>
      </Dialog>
    );
  }
  const listed = new Set(released.map(({ path }) => path));
  const what = listed.has(VAULT) ? 'the vault' : count(released.length, 'item');
  const isLimit = released.every((entry) => entry.access !== 'hidden');
  return (
    <Confirm
      title={
        isLimit
          ? `Lift the limit on ${what} for ${agent.label}?`
          : `Show ${what} to ${agent.label}?`
      }
      action={isLimit ? 'Lift' : 'Show'}
      onConfirm={() => onConfirm(paths.filter((path) => listed.has(path)))}
      onClose={onClose}
    >
      <p>
        Only the key’s mode and folder rules will apply.
        {!isLimit && ' What it reads cannot be taken back.'}
      </p>
      <SomeOf className="shown" verb="List" items={released}>
        {({ path, from }) =>
          path === VAULT ? (
            <>
              <strong>The whole vault</strong>
              <span className="why">
                That may include notes that were in <Path path={from} />, unless a rule hides the
                place where they are now.
              </span>
            </>
          ) : (
            <>
              <Path path={path} />
              {notesIn.has(path) && `, with ${count(notesIn.get(path) ?? 0, 'note')}`}
              <span className="why">{OUTCOMES[access.mostWithin(path)]}.</span>
            </>
          )
        }
      </SomeOf>
      <LoadFailure error={error} />
      <div>
        <strong>Afterwards</strong>
        {folders && <NoteCounts mode={mode} rules={rules} folders={folders} stillHidden={left} />}
      </div>
    </Confirm>
  );
}

/** The entries at or below these paths, and the others. `/` stands only for its own entry. */
function partition(entries: StillHidden[], paths: string[]): [StillHidden[], StillHidden[]] {
  const named = new Set(paths.map(foldName));
  const isCovered = (path: string): boolean =>
    [...ancestorsOf(path), path].some((place) => named.has(place));
  return [
    entries.filter(({ path }) => isCovered(foldName(path))),
    entries.filter(({ path }) => !isCovered(foldName(path))),
  ];
}
