import type { ReactNode } from 'react';
import type { KeyMode } from '#proposals';
import { MODES } from './keys';

export function ModeField(props: { mode: KeyMode; onChange: (mode: KeyMode) => void }): ReactNode {
  return (
    <label className="field">
      Mode
      <select value={props.mode} onChange={({ target }) => props.onChange(target.value as KeyMode)}>
        {Object.entries(MODES).map(([value, { name }]) => (
          <option key={value} value={value}>
            {name}
          </option>
        ))}
      </select>
    </label>
  );
}
