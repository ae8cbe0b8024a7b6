import { Fragment, useRef, useState, type ReactNode } from 'react';
import {
  CLIENT_FACTS,
  CLIENTS,
  clientConfiguration,
  clientGuard,
  settingsByFile,
  type Client,
} from '#clients';
import { lastPart } from '#markdown';
import type { IssuedKey } from '#proposals';
import { Choice } from '../controls/choice';
import { CloseButton, Dialog } from '../controls/dialog';
import { Notice, Sentence } from '../controls/notice';
import { useServerInfo } from '../server/queries';
import { session } from '../server/session';
import { Store, useStore } from '../store';

interface ConnectDialogProps {
  label: string;
  /** Known only just after the key is made or rotated. */
  token?: string;
  isRotated?: boolean;
  onClose: () => void;
}

type NewToken = IssuedKey & { isRotated?: true };

const PLACEHOLDER = 'YOUR_KEY';

const NAMES = Object.fromEntries(
  CLIENTS.map((client) => [client, CLIENT_FACTS[client].title]),
) as Record<Client, string>;

/** New tokens that the person has yet to see. They outlive the view that asked for them. */
const issued = new Store<{ keys: NewToken[] }>({ keys: [] });

addEventListener('beforeunload', (event) => {
  if (issued.get().keys.length > 0 && session.get().token !== null) event.preventDefault();
});

export function showIssuedKey(key: NewToken): void {
  issued.set({ keys: [...issued.get().keys, key] });
}

export function IssuedKeyDialog(): ReactNode {
  const [key, ...rest] = useStore(issued).keys;
  return (
    key && <ConnectDialog key={key.token} {...key} onClose={() => issued.set({ keys: rest })} />
  );
}

export function ConnectDialog({ label, token, isRotated, onClose }: ConnectDialogProps): ReactNode {
  const [client, setClient] = useState<Client>('claude-code');
  const server = useServerInfo();
  const configuration =
    server &&
    clientConfiguration(client, {
      url: location.origin,
      token: token ?? PLACEHOLDER,
      cli: server.cli,
      vaultId: server.id,
      isRotated,
    });
  const guard = server && clientGuard(client, server);
  return (
    <Dialog title={`Connect ${label}`} onClose={token ? undefined : onClose}>
      {token ? (
        <>
          <p>This key is shown only now. If you lose it, rotate it.</p>
          <Copyable what="key" text={token} />
        </>
      ) : (
        <Notice tone="plain" title={`Put the agent’s key in place of ${PLACEHOLDER}`}>
          <p>Lettuce keeps no copy of a key. If you no longer have it, rotate it.</p>
        </Notice>
      )}
      <Choice label="Client" options={NAMES} value={client} onChange={setClient} />
      {configuration && (
        <>
          <p className="muted">
            <Sentence>{configuration.instruction}</Sentence>
          </p>
          <Copyable key={client} what="configuration" text={configuration.text} />
        </>
      )}
      {guard && (
        <>
          <p>
            Then add the guard, or the client’s own tools can read and change every note.{' '}
            {guard.limits}
          </p>
          {settingsByFile(guard.settings).map(({ file, text }) => (
            <Fragment key={file}>
              <p className="muted">Add this to {file}.</p>
              <Copyable what={lastPart(file)} text={text} />
            </Fragment>
          ))}
        </>
      )}
      <CloseButton onClick={onClose}>Done</CloseButton>
    </Dialog>
  );
}

function Copyable({ what, text }: { what: string; text: string }): ReactNode {
  const block = useRef<HTMLPreElement>(null);
  const [outcome, setOutcome] = useState<string>();
  const copy = async (): Promise<void> => {
    try {
      await navigator.clipboard.writeText(text);
      setOutcome('Copied');
    } catch {
      // A page on plain HTTP has no clipboard unless it is on this machine.
      getSelection()?.selectAllChildren(block.current!);
      setOutcome('Selected: now copy');
    }
  };
  return (
    <div className="copyable">
      <pre ref={block}>{text}</pre>
      <button aria-live="polite" onClick={() => void copy()}>
        {outcome ?? `Copy ${what}`}
      </button>
    </div>
  );
}
