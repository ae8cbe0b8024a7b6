import { useState, type ReactNode } from 'react';
import { foldName } from '#markdown';
import { fetchKey, isKnownKey, keyRoute, type Key, type KeyAccess } from '../server/keys';
import { showToast } from '../controls/toast';
import { perform, useFailureInPlace, useIsRunning } from '../server/mutations';
import { admin, RequestFailed } from '../server/request';
import { RulesDialog } from './rules-dialog';

/** Changes the mode and rules of a key that exists. */
export function KeyRulesDialog(props: { agent: Key; onClose: () => void }): ReactNode {
  const [opened] = useState(props.agent);
  const { label } = opened;
  const subject = `rules ${label}`;
  const save = async (access: KeyAccess): Promise<void> => {
    const isSaved = await perform<unknown>({
      subject,
      progress: `Saving the rules of ${label}`,
      failure: `The rules of ${label} were not saved`,
      send: () => saveAccess(opened, access),
      verify: async () => hasAccess(await fetchKey(label), access) || undefined,
      onSuccess: () => showToast(`Saved the rules of ${label}.`),
      stillHolds: () => isKnownKey(label),
    });
    if (isSaved) props.onClose();
  };
  return (
    <RulesDialog
      title={`Folders for ${opened.label}`}
      action="Save rules"
      initial={opened}
      stillHidden={props.agent.stillHidden}
      isSaving={useIsRunning(subject)}
      failure={useFailureInPlace(subject)}
      onSave={(access) => void save(access)}
      onClose={props.onClose}
    />
  );
}

function hasAccess(key: Key | undefined, access: KeyAccess): boolean {
  const describe = ({ mode, rules }: KeyAccess): string =>
    JSON.stringify([mode, rules.map((rule) => [foldName(rule.folder), rule.access]).sort()]);
  return key !== undefined && describe(key) === describe(access);
}

/** A save replaces all the rules, so it would drop one that was added since the dialog opened. */
async function saveAccess(opened: Key, access: KeyAccess): Promise<void> {
  const present = await fetchKey(opened.label);
  if (present && !hasAccess(present, opened)) {
    throw new RequestFailed({
      code: 'contentDrifted',
      message: 'This key’s mode or rules have changed. Nothing was saved.',
      hint: 'Cancel, and open its folders again to see them as they are now.',
    });
  }
  await admin('PATCH', keyRoute(opened.label), access);
}
