import { session, signIn } from '../server/session';
import { Store } from '../store';

export type View = 'review' | 'skim' | 'agents';

interface Route {
  view: View;
  /** The id in `#/review/<id>`. */
  linkedId: string | null;
}

export const route = new Store<Route>({ view: 'review', linkedId: null });

export function go(view: View): void {
  location.hash = `/${view}`;
  route.set({ view, linkedId: null });
}

/** Takes a proposal's id out of the address, once the person has moved on from it. */
export function forgetLink(): void {
  if (route.get().linkedId === null) return;
  history.replaceState(null, '', '#/review');
  route.set({ linkedId: null });
}

export function followAddress(): void {
  readAddress();
  addEventListener('hashchange', readAddress);
}

function readAddress(): void {
  // A plus sign in a token is itself, not a space.
  const token = new URLSearchParams(location.hash.slice(1).replaceAll('+', '%2B')).get('token');
  if (token !== null) {
    // Whoever followed a link to a proposal and had to sign in first is still on their way to it.
    const linkedId = session.get().token === null && route.get().linkedId;
    history.replaceState(null, '', location.pathname + (linkedId ? `#/review/${linkedId}` : ''));
    signIn(token);
  }
  const [, name, id] = location.hash.split('/');
  route.set({
    view: name === 'skim' || name === 'agents' ? name : 'review',
    linkedId: name === 'review' && id ? id.toLowerCase() : null,
  });
}
