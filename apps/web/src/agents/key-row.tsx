import { useState, type ReactNode } from 'react';
import type { IssuedKey } from '#proposals';
import { Confirm } from '../controls/dialog';
import { FailureNotice, Notice } from '../controls/notice';
import { NO_FILTERS } from '../inbox/filters';
import { filterBy } from '../inbox/inbox';
import { queue } from '../queue/pending';
import { KeyRulesDialog } from '../rules/key-rules-dialog';
import { RuleSummary } from '../rules/rule-summary';
import { admin } from '../server/request';
import { useStore } from '../store';
import { Text } from '../text/text';
import { Time } from '../text/time';
import { count } from '../text/wording';
import type { Connecting } from './connect-dialog';
import { keyRoute, MODES, useChange, type Key } from './keys';
import { ScheduleDialog } from './schedule-dialog';

export function KeyRow(props: { agent: Key; onConnect: (key: Connecting) => void }): ReactNode {
  const { agent, onConnect } = props;
  const { label, mode, rules, missingFolders, createdAt, schedule } = agent;
  const [asking, setAsking] = useState<'folders' | 'schedule' | 'rotate' | 'revoke' | null>(null);
  const close = (): void => setAsking(null);
  const pending = useStore(queue).proposals.filter(({ agentLabel }) => agentLabel === label).length;
  const route = keyRoute(label);
  const rotate = useChange(
    'keys',
    () => admin<IssuedKey>('POST', `${route}/rotate`, {}),
    onConnect,
  );
  const revoke = useChange('keys', () => admin('DELETE', route));
  const confirm = (change: { mutate: () => void }) => () => {
    close();
    change.mutate();
  };

  return (
    <li>
      <div className="about">
        <h2>
          <Text>{label}</Text>{' '}
          <span className={`tag ${mode === 'write' ? 'warning' : ''}`}>{MODES[mode].name}</span>{' '}
          {missingFolders.length > 0 && <span className="tag delete">Suspended</span>}
        </h2>
        <p className="muted">
          Created <Time at={createdAt} />
          {pending > 0 && (
            <>
              {' · '}
              <a href="#/review" onClick={() => filterBy({ ...NO_FILTERS, agent: label })}>
                {count(pending, 'pending proposal')}
              </a>
            </>
          )}
        </p>
        <RuleSummary rules={rules} />
        {schedule && (
          <p className="muted">
            Reconciles{' '}
            {'every' in schedule
              ? `every ${schedule.every}`
              : `at ${schedule.cron} (${schedule.timezone})`}
            , next <Time at={schedule.nextRunAt} />
          </p>
        )}
      </div>
      <div className="buttons" role="group" aria-label={label}>
        <button onClick={() => onConnect({ label })}>Connect</button>
        <button onClick={() => setAsking('folders')}>Folders</button>
        <button onClick={() => setAsking('schedule')}>Schedule</button>
        <button onClick={() => setAsking('rotate')}>Rotate</button>
        <button onClick={() => setAsking('revoke')}>Revoke</button>
      </div>
      {missingFolders.length > 0 && (
        <Notice tone="warning" title="Every call with this key is refused">
          <p>
            A folder that restricts it was renamed, moved or deleted:{' '}
            <Text>{missingFolders.join(', ')}</Text>. Put the folder back, or update the rules.
          </p>
          <button onClick={() => setAsking('folders')}>Update rules</button>
        </Notice>
      )}
      <FailureNotice error={rotate.error ?? revoke.error} />
      {asking === 'folders' && <KeyRulesDialog agent={agent} onClose={close} />}
      {asking === 'schedule' && <ScheduleDialog agent={agent} onClose={close} />}
      {asking === 'rotate' && (
        <Confirm
          title={`Rotate the key of ${label}?`}
          action="Rotate key"
          onConfirm={confirm(rotate)}
          onClose={close}
        >
          <p>
            The old key stops working at once. The agent keeps its proposals, and needs the new key.
          </p>
        </Confirm>
      )}
      {asking === 'revoke' && (
        <Confirm
          title={`Revoke the key of ${label}?`}
          action="Revoke key"
          onConfirm={confirm(revoke)}
          onClose={close}
        >
          <p>The agent loses its access at once. Its pending proposals stay for you to review.</p>
        </Confirm>
      )}
    </li>
  );
}
