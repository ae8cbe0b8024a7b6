import { useState, type ReactNode } from 'react';
import { LABEL, sameLabel, type ConsentRequest } from '#proposals';
import { type Key, type KeyGrant } from '../agents/keys';
import { GrantSummary, LabelField, ModeField } from '../agents/key-fields';
import { NewKeyRulesDialog } from '../rules/key-rules-dialog';

type NewKey = { label: string; existing?: undefined } & KeyGrant;

export type ChosenKey = NewKey | { label: string; existing: true };

interface KeyChoiceProps {
  keys: Key[];
  chosen: ChosenKey;
  disabled: boolean;
  onChange: (key: ChosenKey) => void;
}

/** Named after the host, since a client that chose its label could claim a revoked key's proposals. */
export function suggestKey({ redirectHost, isLoopback }: ConsentRequest, keys: Key[]): NewKey {
  const name = !isLoopback && LABEL.test(`${redirectHost} 99`) ? redirectHost : 'New client';
  let label = name;
  for (let n = 2; keys.some((key) => sameLabel(key.label, label)); n += 1) label = `${name} ${n}`;
  return { label, mode: 'propose', rules: [] };
}

/** Makes a new key for the client, or picks an existing one, which stays as it is. */
export function KeyChoice({ keys, chosen, disabled, onChange }: KeyChoiceProps): ReactNode {
  // Kept while the person looks at existing keys, so that their rules for the new one are not lost.
  const [draft, setDraft] = useState(chosen);
  const [isChoosingFolders, setIsChoosingFolders] = useState(false);
  const grant = chosen.existing ? keys.find(({ label }) => label === chosen.label) : chosen;
  const choose = (label: string): void => {
    if (!chosen.existing) setDraft(chosen);
    onChange(label === '' ? draft : { label, existing: true });
  };
  return (
    <>
      <fieldset className="card new-key" disabled={disabled}>
        <label className="field">
          It acts as
          <select
            value={chosen.existing ? chosen.label : ''}
            onChange={({ target }) => choose(target.value)}
          >
            <option value="">A new key</option>
            {keys.map(({ label }) => (
              <option key={label} value={label}>
                The key of {label}
              </option>
            ))}
            {!grant && <option value={chosen.label}>{chosen.label} (revoked)</option>}
          </select>
        </label>
        {!chosen.existing && (
          <div className="fields">
            <LabelField value={chosen.label} onChange={(label) => onChange({ ...chosen, label })} />
            <ModeField mode={chosen.mode} onChange={(mode) => onChange({ ...chosen, mode })} />
            <button onClick={() => setIsChoosingFolders(true)}>Choose folders</button>
          </div>
        )}
        {grant && (
          <GrantSummary grant={grant}>
            {chosen.existing && 'It shares this key’s proposals with whoever has the key now. '}
          </GrantSummary>
        )}
      </fieldset>
      {isChoosingFolders && !chosen.existing && (
        <NewKeyRulesDialog
          grant={chosen}
          onChange={({ mode, rules }) => onChange({ ...chosen, mode, rules })}
          onClose={() => setIsChoosingFolders(false)}
        />
      )}
    </>
  );
}
