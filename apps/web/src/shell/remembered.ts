// A browser that blocks storage throws on any use of it. The page then just forgets on reload.

export function recall(name: string): string | null {
  try {
    return localStorage.getItem(`lettuce.${name}`);
  } catch {
    return null;
  }
}

export function remember(name: string, value: string | null): void {
  try {
    if (value === null) localStorage.removeItem(`lettuce.${name}`);
    else localStorage.setItem(`lettuce.${name}`, value);
  } catch {
    return;
  }
}
