import { signIn } from '../server/session';
import { Store } from '../store';

export type View = 'review' | 'skim' | 'agents';

export const route = new Store<{ view: View }>({ view: 'review' });

export function go(view: View): void {
  location.hash = `/${view}`;
  route.set({ view });
}

export function followAddress(): void {
  readAddress();
  addEventListener('hashchange', readAddress);
}

function readAddress(): void {
  // A plus sign in a token is itself, not a space.
  const token = new URLSearchParams(location.hash.slice(1).replaceAll('+', '%2B')).get('token');
  if (token !== null) {
    history.replaceState(null, '', location.pathname);
    signIn(token);
  }
  const name = location.hash.slice(2);
  route.set({ view: name === 'skim' || name === 'agents' ? name : 'review' });
}
