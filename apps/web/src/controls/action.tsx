// A tap that was meant for one control must not land on another that has just taken its place.
import { useLayoutEffect, useRef, type ComponentProps, type ReactNode } from 'react';
import { serving } from '../server/queries';
import { useStore } from '../store';

/** Longer than the gap in a double press, shorter than anyone takes to read a change. */
export const GLANCE_MS = 450;
/** A button that shifts by less than this is still where the person was aiming. */
const MIN_SHIFT_PX = 8;

/** Where a button's middle is on the screen, and the state of the elements that it scrolls in. */
interface ScreenPosition {
  x: number;
  y: number;
  scrollTop: number;
  scrollHeight: number;
}

interface Watched {
  /** Null while the button is hidden, disabled or behind a dialog. */
  position: ScreenPosition | null;
  arrivedAt: number;
  timer?: ReturnType<typeof setTimeout>;
}

const watched = new Map<HTMLButtonElement, Watched>();

interface ActionProps extends ComponentProps<'button'> {
  busy?: boolean;
  /** It needs no server, so it works while that is down. */
  local?: boolean;
}

/** A button that changes something. It ignores the pointer just after it appears or moves. */
export function Action({ busy, local, disabled, onClick, ...props }: ActionProps): ReactNode {
  const button = useRef<HTMLButtonElement>(null);
  const { isServing } = useStore(serving);
  useLayoutEffect(() => {
    const element = button.current!;
    watched.set(element, { position: null, arrivedAt: 0 });
    return () => void watched.delete(element);
  }, []);
  return (
    <button
      {...props}
      ref={button}
      disabled={disabled || !(local || isServing)}
      aria-busy={busy}
      onClick={(event) => {
        const { arrivedAt = 0 } = watched.get(event.currentTarget) ?? {};
        const isTooSoon = event.detail > 0 && event.timeStamp - arrivedAt < GLANCE_MS;
        if (busy || isTooSoon) event.preventDefault();
        else onClick?.(event);
      }}
    />
  );
}

/** Starts watching where each `Action` is, and cancels double presses that span two controls. */
export function guardTaps(): void {
  new MutationObserver(trackButtons).observe(document.body, {
    subtree: true,
    childList: true,
    characterData: true,
    attributeFilter: ['class', 'style', 'open', 'disabled', 'data-pane'],
  });
  addEventListener('resize', trackButtons);
  addEventListener('scroll', trackButtons, { capture: true });

  // The second of a double click, or of a double Enter or Space, counts only on the first's control.
  let first: Element | null = null;
  let pressedAt = -Infinity;
  const onClick = (event: MouseEvent): void => {
    const target = event.target as Element;
    const control = target.closest('label') ?? target.closest('button, a, summary');
    const isByKey = event.detail === 0;
    const isSecond = isByKey ? event.timeStamp - pressedAt < GLANCE_MS : event.detail > 1;
    pressedAt = isByKey ? event.timeStamp : -Infinity;
    if (!isSecond) first = control;
    if (control === null || control === first) return;
    event.preventDefault();
    event.stopPropagation();
  };
  const onKey = ({ key, repeat, timeStamp }: KeyboardEvent): void => {
    if (key !== 'Enter' && key !== ' ') pressedAt = -Infinity;
    else if (repeat) pressedAt = timeStamp;
  };
  addEventListener('click', onClick, { capture: true });
  addEventListener('keydown', onKey, { capture: true });
}

function trackButtons(): void {
  const dialogs = [...document.querySelectorAll('dialog[open]')];
  for (const [button, state] of watched) {
    const isCovered = dialogs.length > 0 && !dialogs.some((dialog) => dialog.contains(button));
    const [old, now] = [state.position, isCovered || button.disabled ? null : positionOf(button)];
    state.position = now;
    if (!now || (old && shiftBetween(old, now) < MIN_SHIFT_PX)) continue;
    state.arrivedAt = performance.now();
    button.ariaDisabled = 'true';
    clearTimeout(state.timer);
    state.timer = setTimeout(() => (button.ariaDisabled = null), GLANCE_MS);
  }
}

function positionOf(button: HTMLElement): ScreenPosition | null {
  const { x, y, width, height } = button.getBoundingClientRect();
  if (width === 0) return null;
  const position = { x: x + width / 2, y: y + height / 2, scrollTop: 0, scrollHeight: 0 };
  for (let above = button.parentElement; above; above = above.parentElement) {
    position.scrollTop += above.scrollTop;
    position.scrollHeight += above.scrollHeight;
  }
  return position;
}

/**
 * How far a button has moved, apart from the person's own scrolling. A scroll that comes with a new
 * height is the browser's, as when a list that is scrolled to its end loses a row.
 */
function shiftBetween(old: ScreenPosition, now: ScreenPosition): number {
  const scrolled = now.scrollHeight === old.scrollHeight ? now.scrollTop - old.scrollTop : 0;
  return Math.hypot(now.x - old.x, now.y - old.y + scrolled);
}
