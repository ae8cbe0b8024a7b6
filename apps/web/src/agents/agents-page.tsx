import './agents.css';
import { useState, type ReactNode } from 'react';
import { LoadFailure } from '../controls/notice';
import { ConnectDialog } from './connect-dialog';
import { KeyRow } from './key-row';
import { useKeys } from './keys';
import { Locks } from './locks';
import { NewKey } from './new-key';

export function AgentsPage(): ReactNode {
  const { data, error } = useKeys();
  const [connecting, setConnecting] = useState<string | null>(null);
  return (
    <div className="agents">
      <section>
        <h1>Agents</h1>
        <p className="muted">Each agent has its own key, and sees only its own proposals.</p>
        <LoadFailure error={error} />
        <NewKey />
        {data && data.keys.length > 0 && (
          <ul className="card rows" aria-label="Keys">
            {data.keys.map((key) => (
              <KeyRow key={key.label} agent={key} onConnect={setConnecting} />
            ))}
          </ul>
        )}
      </section>
      <Locks />
      {connecting && <ConnectDialog label={connecting} onClose={() => setConnecting(null)} />}
    </div>
  );
}
