import { useEffect, useEffectEvent, useRef } from 'react';
import { GLANCE_MS } from './action';

/** Only these act again while held down. */
const REPEATING = new Set(['j', 'k']);
const TYPED_INTO = 'input:not([type=checkbox]), textarea, select';

export function useShortcuts(actions: Record<string, () => unknown>): void {
  const takenAt = useRef(-Infinity);
  const onKey = useEffectEvent((event: KeyboardEvent) => {
    if (event.ctrlKey || event.metaKey || event.altKey || event.isComposing) return;
    // A field that gives up the focus on a key passes it on as a shortcut. Esc is not passed on.
    const field = event.key === 'Escape' ? event.target : document.activeElement;
    const isTyped = field instanceof Element && field.closest(TYPED_INTO);
    if (isTyped || document.querySelector('dialog[open]')) {
      takenAt.current = event.timeStamp;
      return;
    }
    // The second of a double Esc is for the dialog or the field that the first has left.
    if (event.key === 'Escape' && event.timeStamp - takenAt.current < GLANCE_MS) return;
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
