import { useState, type ReactNode } from 'react';
import type { IssuedKey } from '#proposals';
import { FailureNotice } from '../controls/notice';
import { RuleSummary } from '../rules/rule-summary';
import { RulesDialog } from '../rules/rules-dialog';
import { admin } from '../server/request';
import { MODES, useChange, type KeyGrant } from './keys';
import { ModeField } from './mode-field';

const DEFAULT_GRANT: KeyGrant = { mode: 'propose', rules: [] };

export function NewKey({ onIssued }: { onIssued: (key: IssuedKey) => void }): ReactNode {
  const [label, setLabel] = useState('');
  const [grant, setGrant] = useState(DEFAULT_GRANT);
  const [isChoosing, setIsChoosing] = useState(false);
  const { mode, rules } = grant;
  const create = useChange(
    'keys',
    () => admin<IssuedKey>('POST', '/keys', { label: label.trim(), mode, rules }),
    (key) => {
      setLabel('');
      setGrant(DEFAULT_GRANT);
      onIssued(key);
    },
  );
  return (
    <>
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
          <ModeField mode={mode} onChange={(chosen) => setGrant({ mode: chosen, rules })} />
          <button type="button" onClick={() => setIsChoosing(true)}>
            Choose folders
          </button>
          <button className="primary" disabled={create.isPending}>
            Create key
          </button>
        </div>
        <p className={mode === 'write' ? 'cautious' : 'muted'}>
          {MODES[mode].meaning}
          {rules.length > 0 && ' These folders have their own rules:'}
        </p>
        <RuleSummary rules={rules} />
        <FailureNotice error={create.error} />
      </form>
      {isChoosing && (
        <RulesDialog
          title="Folders for the new key"
          action="Use these rules"
          initial={grant}
          onSave={(chosen) => {
            setGrant(chosen);
            setIsChoosing(false);
          }}
          onClose={() => setIsChoosing(false)}
        />
      )}
    </>
  );
}
