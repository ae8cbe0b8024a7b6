// A browser that blocks storage throws on any use of it. The page then just forgets on reload.

/** What is in `sessionStorage` outlives a reload, but not the tab. */
type Place = 'localStorage' | 'sessionStorage';

export function recall(name: string, place: Place = 'localStorage'): string | null {
  try {
    return window[place].getItem(`lettuce.${name}`);
  } catch {
    return null;
  }
}

export function remember(name: string, value: string | null, place: Place = 'localStorage'): void {
  try {
    if (value === null) window[place].removeItem(`lettuce.${name}`);
    else window[place].setItem(`lettuce.${name}`, value);
  } catch {
    return;
  }
}
