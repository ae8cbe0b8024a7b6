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

/** Hands a value to this tab's next page. Null hands on nothing. */
export function keepForReload(name: string, value: object | null): void {
  try {
    if (value === null) sessionStorage.removeItem(`lettuce.${name}`);
    else sessionStorage.setItem(`lettuce.${name}`, JSON.stringify(value));
  } catch {
    return;
  }
}

export function takeFromBeforeReload<Value>(name: string): Value | null {
  try {
    return JSON.parse(sessionStorage.getItem(`lettuce.${name}`) ?? 'null') as Value | null;
  } catch {
    return null;
  } finally {
    keepForReload(name, null);
  }
}
