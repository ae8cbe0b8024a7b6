import { recall, remember } from '../shell/remembered';
import { Store } from '../store';

interface Session {
  token: string | null;
  /** Why the last token was turned down. */
  complaint?: string;
}

export const session = new Store<Session>({ token: recall('token') });

// `lettuce open` signs in from a new tab, while this one may be waiting to show a proposal.
addEventListener('storage', () => {
  const token = recall('token');
  if (token !== null && session.get().token === null) signIn(token);
});

export function signIn(token: string): void {
  if (!/^[ -~]+$/.test(token)) return signOut('That is not a token: check what was pasted.');
  remember('token', token);
  session.set({ token, complaint: undefined });
}

export function signOut(complaint?: string): void {
  remember('token', null);
  session.set({ token: null, complaint });
}
