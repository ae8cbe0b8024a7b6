import { useState, type ReactNode } from 'react';
import { consentId } from '../consent/consent-page';
import { Blank } from '../controls/blank';
import { Notice } from '../controls/notice';
import { session, signIn, tokenInLink } from '../server/session';
import { useStore } from '../store';
import { Text } from '../text/text';

export function SignIn(): ReactNode {
  const { error } = useStore(session);
  const [token, setToken] = useState('');
  return (
    <main>
      <Blank title="Sign in to Lettuce" leaf>
        {consentId === null ? (
          <p>
            Run <code>lettuce open</code> in a terminal, or follow the link that{' '}
            <code>lettuce serve</code> printed. For a phone, run <code>lettuce open --qr</code>.
          </p>
        ) : (
          <p>
            A client is asking for access. Run <code>lettuce open --qr</code> in a terminal, open
            its link in this browser, and come back to this tab.
          </p>
        )}
        {error && <Notice tone="error" title={<Text>{error}</Text>} />}
        <form
          className="fields sign-in"
          onSubmit={(event) => {
            event.preventDefault();
            signIn(tokenInLink(token.trim()) ?? token.trim());
          }}
        >
          <label className="field wide">
            Or paste the admin token
            <input
              type="password"
              required
              autoComplete="off"
              value={token}
              onChange={({ target }) => setToken(target.value)}
            />
          </label>
          <button className="primary">Sign in</button>
        </form>
      </Blank>
    </main>
  );
}
