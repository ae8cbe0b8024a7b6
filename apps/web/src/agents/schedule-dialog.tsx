import { useState, type ReactNode } from 'react';
import type { OnConflict } from '#proposals';
import { Choice } from '../controls/choice';
import { Dialog } from '../controls/dialog';
import { FailureNotice } from '../controls/notice';
import { admin } from '../server/request';
import { keyRoute, useChange, type Key } from './keys';

export function ScheduleDialog({ agent, onClose }: { agent: Key; onClose: () => void }): ReactNode {
  const { label, schedule } = agent;
  const [kind, setKind] = useState<'every' | 'cron'>(
    schedule && 'cron' in schedule ? 'cron' : 'every',
  );
  const [form, setForm] = useState({
    every: '4h',
    cron: '0 7 * * *',
    timezone: Intl.DateTimeFormat().resolvedOptions().timeZone,
    onConflict: 'keep',
    ...schedule,
  });
  const { every, cron, timezone, onConflict } = form;
  const route = `${keyRoute(label)}/schedule`;
  const timing = kind === 'every' ? { every } : { cron, timezone };
  const save = useChange('keys', () => admin('PUT', route, { ...timing, onConflict }), onClose);
  const remove = useChange('keys', () => admin('DELETE', route), onClose);

  const field = (name: 'every' | 'cron' | 'timezone', title: string): ReactNode => (
    <label className="field wide">
      {title}
      <input
        required
        value={form[name]}
        onChange={({ target }) => setForm({ ...form, [name]: target.value })}
      />
    </label>
  );
  return (
    <Dialog title={`Schedule for ${label}`} onClose={onClose}>
      <form
        className="stack"
        onSubmit={(event) => {
          event.preventDefault();
          save.mutate();
        }}
      >
        <p className="muted">
          Reconciling refreshes this agent’s stale proposals. It never changes a note.
        </p>
        <Choice
          label="Timing"
          options={{ every: 'Interval', cron: 'Cron' }}
          value={kind}
          onChange={setKind}
        />
        <div className="fields">
          {kind === 'every' && field('every', 'Every (such as 30m or 4h)')}
          {kind === 'cron' && field('cron', 'Cron expression')}
          {kind === 'cron' && field('timezone', 'Time zone')}
        </div>
        <label className="field">
          When a change cannot be carried over
          <select
            value={onConflict}
            onChange={({ target }) => setForm({ ...form, onConflict: target.value as OnConflict })}
          >
            <option value="keep">Keep the proposal</option>
            <option value="withdraw">Withdraw the proposal, for good</option>
          </select>
        </label>
        <FailureNotice error={save.error ?? remove.error} />
        <div className="buttons">
          {schedule && (
            <button type="button" className="apart" onClick={() => remove.mutate()}>
              Remove schedule
            </button>
          )}
          <button type="button" onClick={onClose}>
            Cancel
          </button>
          <button className="primary" disabled={save.isPending}>
            Save schedule
          </button>
        </div>
      </form>
    </Dialog>
  );
}
