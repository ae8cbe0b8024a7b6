import { useState, type ReactNode } from 'react';
import { count, describeTiming } from '#clients';
import { describeAbility, sameLabel, type IssuedKey } from '#proposals';
import { askToConfirm } from '../batch/batch';
import { Confirm } from '../controls/dialog';
import { SomeOf } from '../controls/some-of';
import { showToast } from '../controls/toast';
import { NO_FILTERS } from '../navigation/filters';
import { mayRefresh } from '../proposal/refusals';
import { queue } from '../queue/pending';
import { KeyRulesDialog } from '../rules/key-rules-dialog';
import { RuleSummary } from '../rules/rule-summary';
import { dismissFailure, perform, useIsRunning } from '../server/mutations';
import { serving } from '../server/queries';
import { admin, RequestFailed } from '../server/request';
import { addressOf } from '../navigation/address';
import { useStore } from '../store';
import { Path, Text } from '../text/text';
import { Time } from '../text/time';
import { ConnectDialog, showIssuedKey } from './connect-dialog';
import { fetchKey, isKnownKey, keyRoute, type Key } from '../server/keys';
import { useLocks } from '../server/locks';
import { NEW_KEY } from './new-key';
import { ScheduleDialog } from './schedule-dialog';
import { StillHiddenNotice } from './still-hidden';

function rotate(label: string): Promise<boolean> {
  return perform({
    subject: `rotate ${label}`,
    progress: `Rotating the key of ${label}`,
    failure: `There is no new key for ${label}`,
    send: () => admin<IssuedKey>('POST', `${keyRoute(label)}/rotate`, {}),
    // The server keeps no copy of a token, so a lost answer cannot be recovered from it.
    verify() {
      throw new RequestFailed({
        code: 'outcomeUnknown',
        message:
          'The answer was lost, and any new key with it. The old key may have stopped working.',
        hint: 'Rotate it again.',
      });
    },
    onSuccess(key) {
      dismissFailure(NEW_KEY);
      showIssuedKey({ ...key, isRotated: true });
    },
    stillHolds: () => isKnownKey(label),
  });
}

function revoke(label: string): Promise<boolean> {
  return perform<unknown>({
    subject: `revoke ${label}`,
    progress: `Revoking the key of ${label}`,
    failure: `The key of ${label} was not revoked, and still works`,
    send: () => admin('DELETE', keyRoute(label)),
    verify: async () => !(await fetchKey(label)) || undefined,
    onSuccess: () => showToast(`Revoked the key of ${label}.`),
    stillHolds: () => isKnownKey(label),
  });
}

export function KeyRow({ agent }: { agent: Key }): ReactNode {
  const { label, rules, missingFolders, createdAt, schedule, clients } = agent;
  const { most, name: ability } = describeAbility(agent);
  const [asking, setAsking] = useState<'connect' | 'folders' | 'schedule' | 'rotate' | 'revoke'>();
  // A slow save ends after its dialog, and must not close another that has opened since.
  const close = (): void => setAsking((present) => (present === asking ? undefined : present));
  const own = useStore(queue).proposals.filter(({ agentLabel }) => sameLabel(agentLabel, label));
  const stale = own.filter(mayRefresh);
  const isRotating = useIsRunning(`rotate ${label}`);
  const isRevoking = useIsRunning(`revoke ${label}`);
  const isDown = !useStore(serving).isServing;
  const confirm = (change: typeof revoke) => () => {
    close();
    void change(label);
  };
  const filters = { ...NO_FILTERS, agent: label };

  return (
    <li>
      <div className="about">
        <h2>
          <Text>{label}</Text>{' '}
          <span className={`tag ${most === 'write' ? 'warning' : ''}`}>{ability}</span>
        </h2>
        <p className="muted">
          Created <Time at={createdAt} />
          {own.length > 0 && (
            <>
              {' · '}
              <a href={addressOf({ view: 'review', id: null, filters })}>
                {count(own.length, 'pending proposal')}
              </a>
            </>
          )}
        </p>
        {clients?.map(({ name, redirectHost, grantedAt }) => (
          <p key={grantedAt} className="muted client">
            Used by <Text>{redirectHost}</Text>
            {name && (
              <>
                {' '}
                as “<Text>{name}</Text>”
              </>
            )}
            , allowed <Time at={grantedAt} />
          </p>
        ))}
        <RuleSummary rules={rules} missingFolders={missingFolders} />
        {schedule && (
          <p className="muted">
            Refreshes {describeTiming(schedule)}
            {schedule.lastRunAt ? (
              <>
                , last <Time at={schedule.lastRunAt} />
              </>
            ) : (
              ', not run yet'
            )}
            , next <Time at={schedule.nextRunAt} upcoming />
          </p>
        )}
      </div>
      <div className="buttons" role="group" aria-label={label}>
        {stale.length > 0 && (
          <button
            disabled={isDown}
            onClick={() => askToConfirm({ act: 'refresh', proposals: stale, dropped: [] })}
          >
            Refresh now
          </button>
        )}
        <button onClick={() => setAsking('connect')}>Connect</button>
        <button onClick={() => setAsking('folders')}>Folders</button>
        <button onClick={() => setAsking('schedule')}>Schedule</button>
        <button disabled={isDown || isRotating} onClick={() => setAsking('rotate')}>
          Rotate
        </button>
        <button disabled={isDown || isRevoking} onClick={() => setAsking('revoke')}>
          Revoke
        </button>
      </div>
      <StillHiddenNotice agent={agent} />
      {asking === 'connect' && <ConnectDialog label={label} onClose={close} />}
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
          {clients && <p>Clients that you allowed to use it are signed out, and must ask again.</p>}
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
          {schedule && <p>Its refresh schedule ends.</p>}
          <LocksLeft label={label} />
        </Confirm>
      )}
    </li>
  );
}

function LocksLeft({ label }: { label: string }): ReactNode {
  const locks = useLocks().data?.locks.filter(({ holder }) => sameLabel(holder, label)) ?? [];
  if (locks.length === 0) return null;
  return (
    <>
      <p>Its locks stay until they end, or until you release them:</p>
      <SomeOf items={locks}>
        {({ path, expiresAt }) => (
          <>
            <Path path={path} />, ends <Time at={expiresAt} upcoming />
          </>
        )}
      </SomeOf>
    </>
  );
}
