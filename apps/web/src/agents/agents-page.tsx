import './agents.css';
import { useState, type ReactNode } from 'react';
import { FailureNotice } from '../controls/notice';
import { ConnectDialog, type Connecting } from './connect-dialog';
import { KeyRow } from './key-row';
import { useKeys } from './keys';
import { Locks } from './locks';
import { NewKey } from './new-key';

export function AgentsPage(): ReactNode {
  const { data, error } = useKeys();
  const [connecting, setConnecting] = useState<Connecting | null>(null);
  return (
    <div className="agents">
      <section>
        <h1>Agents</h1>
        <p className="muted">Each agent has its own key, and sees only its own proposals.</p>
        <FailureNotice error={error} />
        <NewKey onIssued={setConnecting} />
        {data && data.keys.length > 0 && (
          <ul className="card rows" aria-label="Keys">
            {data.keys.map((key) => (
              <KeyRow key={key.label} agent={key} onConnect={setConnecting} />
            ))}
          </ul>
        )}
      </section>
      <Locks />
      {connecting && <ConnectDialog {...connecting} onClose={() => setConnecting(null)} />}
    </div>
  );
}
