import { useEffect, useEffectEvent } from 'react';

/** Only these act again while held down. */
const REPEATING = new Set(['j', 'k']);
const TYPED_INTO = 'input:not([type=checkbox]), textarea, select';

export function useShortcuts(actions: Record<string, () => unknown>): void {
  const onKey = useEffectEvent((event: KeyboardEvent) => {
    if (event.ctrlKey || event.metaKey || event.altKey || event.isComposing) return;
    if (event.target instanceof Element && event.target.matches(TYPED_INTO)) return;
    if (document.querySelector('dialog[open]')) return;
    const action = actions[keyName(event)];
    if (!action) return;
    event.preventDefault();
    if (!event.repeat || REPEATING.has(event.key)) action();
  });
  useEffect(() => {
    const listener = (event: KeyboardEvent): void => onKey(event);
    addEventListener('keydown', listener);
    return () => removeEventListener('keydown', listener);
  }, []);
}

/** Caps Lock must not turn "select this" into "select all". */
function keyName(event: KeyboardEvent): string {
  if (event.key.length > 1 || !event.getModifierState('CapsLock')) return event.key;
  return event.shiftKey ? event.key.toUpperCase() : event.key.toLowerCase();
}
