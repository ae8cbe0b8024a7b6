import type { ReactNode } from 'react';
import { describeAbility, KEY_MODES, type KeyMode } from '#proposals';
import type { KeyAccess } from '../server/keys';
import { LEVEL_NAMES } from './folders';

export function ModeField(props: {
  access: KeyAccess;
  onChange: (mode: KeyMode) => void;
}): ReactNode {
  const { mode, rules } = props.access;
  return (
    <label className="field">
      Mode
      <select value={mode} onChange={({ target }) => props.onChange(target.value as KeyMode)}>
        {KEY_MODES.map((each) => (
          <option key={each} value={each}>
            {rules.length > 0
              ? `${LEVEL_NAMES[each]} by default`
              : describeAbility({ mode: each }).name}
          </option>
        ))}
      </select>
    </label>
  );
}
