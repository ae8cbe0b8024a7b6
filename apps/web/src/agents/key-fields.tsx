import type { ComponentProps, ReactNode } from 'react';
import type { KeyMode } from '#proposals';
import { RuleSummary } from '../rules/rule-summary';
import { MODES, type KeyGrant } from './keys';

interface LabelFieldProps extends Pick<ComponentProps<'input'>, 'required' | 'placeholder'> {
  value: string;
  onChange: (label: string) => void;
}

export function LabelField({ onChange, ...input }: LabelFieldProps): ReactNode {
  return (
    <label className="field wide">
      Label
      <input
        {...input}
        maxLength={64}
        autoComplete="off"
        onChange={({ target }) => onChange(target.value)}
      />
    </label>
  );
}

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

/** What a key's mode and rules allow, in words. `children` starts the paragraph. */
export function GrantSummary(props: { grant: KeyGrant; children?: ReactNode }): ReactNode {
  const { mode, rules } = props.grant;
  return (
    <>
      <p className={mode === 'write' ? 'cautious' : 'muted'}>
        {props.children}
        {MODES[mode].meaning}
        {rules.length > 0 && ' These folders have their own rules:'}
      </p>
      <RuleSummary rules={rules} />
    </>
  );
}
