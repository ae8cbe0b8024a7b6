import { useState, type ReactNode } from 'react';
import { count, WHY_STILL_HIDDEN } from '#clients';
import { LIMITS, type StillHidden } from '#proposals';
import { Action } from '../controls/action';
import { Notice } from '../controls/notice';
import { SomeOf } from '../controls/some-of';
import { showToast } from '../controls/toast';
import { VAULT } from '../rules/folders';
import { perform, useIsRunning } from '../server/mutations';
import { admin } from '../server/request';
import { Path } from '../text/text';
import { fetchKey, isKnownKey, keyRoute, undecided, type Key } from '../server/keys';
import { ShowDialog } from './show-dialog';

const PATHS_PER_REQUEST = LIMITS.changesetFiles;

const subjectOf = (label: string): string => `still hidden ${label}`;

function saveChoice(
  label: string,
  choice: 'show' | 'keepHidden',
  paths: string[],
): Promise<boolean> {
  const [only] = paths.length === 1 ? paths : [];
  const what = only === VAULT ? 'the vault' : (only ?? count(paths.length, 'item'));
  const isShow = choice === 'show';
  return perform<unknown>({
    subject: subjectOf(label),
    progress: isShow
      ? `Showing ${what} to ${label}`
      : `Saving your choice about ${what} for ${label}`,
    failure: `Your choice about ${what} was not saved for ${label}`,
    async send() {
      for (let start = 0; start < paths.length; start += PATHS_PER_REQUEST) {
        const some = paths.slice(start, start + PATHS_PER_REQUEST);
        await admin('PATCH', keyRoute(label), { [choice]: some });
      }
    },
    async verify() {
      const key = await fetchKey(label);
      const named = new Set(paths);
      const left = key && (isShow ? key.stillHidden : undecided(key));
      return left?.every(({ path }) => !named.has(path)) || undefined;
    },
    onSuccess: () =>
      showToast(
        isShow
          ? `Showed ${what} to ${label}.`
          : `Nothing changes for ${label}, and ${what} will no longer be reported.`,
      ),
    stillHolds: () => isKnownKey(label),
  });
}

function stateOf(entries: StillHidden[]): 'hidden' | 'limited' {
  return entries.some(({ access }) => access === 'hidden') ? 'hidden' : 'limited';
}

/** What other programs took out of a key's hidden folders, with the person's two choices. */
export function StillHiddenNotice({ agent }: { agent: Key }): ReactNode {
  const { label, stillHidden } = agent;
  // Fixed at the click, so that whatever turns up while the person reads the question is not shown.
  const [asked, setAsked] = useState<string[] | null>(null);
  const isBusy = useIsRunning(subjectOf(label));
  const open = undecided(agent);
  const kept = stillHidden.filter((entry) => entry.kept);

  const buttons = (entries: StillHidden[], name: string, all = ''): ReactNode => {
    const paths = entries.map(({ path }) => path);
    const isLimit = stateOf(entries) === 'limited';
    return (
      <div key={name} className="buttons" role="group" aria-label={name}>
        {entries.some((entry) => !entry.kept) && (
          <Action busy={isBusy} onClick={() => void saveChoice(label, 'keepHidden', paths)}>
            Keep {all} {stateOf(entries)}
          </Action>
        )}
        <Action busy={isBusy} onClick={() => setAsked(paths)}>
          {isLimit ? 'Lift' : 'Show'} {all} {isLimit && (all ? 'limits' : 'limit')}
        </Action>
      </div>
    );
  };
  const list = (entries: StillHidden[], name: string): ReactNode => (
    <>
      <SomeOf className="still-hidden" verb="List" items={entries}>
        {(entry) => (
          <>
            <Reason entry={entry} />
            {buttons([entry], entry.path)}
          </>
        )}
      </SomeOf>
      {entries.length > 1 && buttons(entries, name, 'all')}
    </>
  );

  return (
    <>
      {open.length > 0 && (
        <Notice tone="warning" title={`Still ${stateOf(open)}: ${count(open.length, 'item')}`}>
          {list(open, 'All that is still hidden')}
        </Notice>
      )}
      {kept.length > 0 && (
        <details className="kept-hidden">
          <summary>
            Kept {stateOf(kept)}: {count(kept.length, 'item')}
          </summary>
          {list(kept, 'All that is kept hidden')}
        </details>
      )}
      {asked && (
        <ShowDialog
          agent={agent}
          paths={asked}
          onConfirm={(paths) => {
            setAsked(null);
            void saveChoice(label, 'show', paths);
          }}
          onClose={() => setAsked(null)}
        />
      )}
    </>
  );
}

function Reason({ entry: { path, from, access } }: { entry: StillHidden }): ReactNode {
  if (path === VAULT) {
    return (
      <p>
        <strong>The whole vault</strong>
        <span className="why">
          <Path path={from} /> was gone before Lettuce kept track of hidden files, so its notes may
          be anywhere. Under Folders, hide the place where they are now. Then show the rest.
        </span>
      </p>
    );
  }
  return (
    <p>
      <Path path={path} />
      <span className="why">
        Came from <Path path={from} />, {WHY_STILL_HIDDEN[access]}.
      </span>
    </p>
  );
}
