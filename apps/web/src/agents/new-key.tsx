import { useState, type ReactNode } from 'react';
import type { IssuedKey, KeyMode } from '#proposals';
import { FailureNotice } from '../controls/notice';
import { admin } from '../server/request';
import { MODES, useChange } from './keys';

export function NewKey({ onIssued }: { onIssued: (key: IssuedKey) => void }): ReactNode {
  const [label, setLabel] = useState('');
  const [mode, setMode] = useState<KeyMode>('propose');
  const create = useChange(
    'keys',
    () => admin<IssuedKey>('POST', '/keys', { label: label.trim(), mode }),
    (key) => {
      setLabel('');
      setMode('propose');
      onIssued(key);
    },
  );
  return (
    <form
      className="card new-key"
      onSubmit={(event) => {
        event.preventDefault();
        create.mutate();
      }}
    >
      <div className="fields">
        <label className="field wide">
          Label
          <input
            required
            maxLength={64}
            autoComplete="off"
            placeholder="Such as Tag curator"
            value={label}
            onChange={({ target }) => setLabel(target.value)}
          />
        </label>
        <label className="field">
          Mode
          <select value={mode} onChange={({ target }) => setMode(target.value as KeyMode)}>
            {Object.entries(MODES).map(([value, { name }]) => (
              <option key={value} value={value}>
                {name}
              </option>
            ))}
          </select>
        </label>
        <button className="primary" disabled={create.isPending}>
          Create key
        </button>
      </div>
      <p className={mode === 'write' ? 'cautious' : 'muted'}>{MODES[mode].meaning}</p>
      <FailureNotice error={create.error} />
    </form>
  );
}
