import { useState, type ReactNode } from 'react';
import type { KeyList } from '#proposals';
import { keyRoute, useChange, type Key, type KeyGrant } from '../agents/keys';
import { say } from '../controls/toast';
import { queries } from '../server/queries';
import { admin, RequestFailed } from '../server/request';
import { RulesDialog } from './rules-dialog';

/** Changes the mode and rules of a key that exists. */
export function KeyRulesDialog(props: { agent: Key; onClose: () => void }): ReactNode {
  const [opened] = useState(props.agent);
  const save = useChange(
    'keys',
    (grant: KeyGrant) => saveGrant(opened, grant),
    () => {
      void queries.invalidateQueries({ queryKey: ['health'] });
      say(`Saved the rules of ${opened.label}.`);
      props.onClose();
    },
  );
  return (
    <RulesDialog
      title={`Folders for ${opened.label}`}
      action="Save rules"
      initial={opened}
      missingFolders={opened.missingFolders}
      isSaving={save.isPending}
      error={save.error}
      onSave={save.mutate}
      onClose={props.onClose}
    />
  );
}

/** A save replaces all the rules and ends a suspension, so it must start from the key as it is. */
async function saveGrant(opened: Key, grant: KeyGrant): Promise<void> {
  const { keys } = await admin<KeyList>('GET', '/keys');
  const present = keys.find(({ label }) => label === opened.label);
  const stateOf = (key: Key): string => JSON.stringify([key.mode, key.rules, key.missingFolders]);
  if (present && stateOf(present) !== stateOf(opened)) {
    throw new RequestFailed({
      code: 'contentDrifted',
      message: 'This key, or a folder that restricts it, has changed. Nothing was saved.',
      hint: 'Cancel, and open its folders again to see them as they are now.',
    });
  }
  await admin('PATCH', keyRoute(opened.label), grant);
}
