import type { ReactNode } from 'react';
import { Store, useStore } from '../store';

const UNITS = [
  ['day', 86_400],
  ['hour', 3600],
  ['minute', 60],
] as const;

const relative = new Intl.RelativeTimeFormat('en');
const absolute = new Intl.DateTimeFormat(undefined, { dateStyle: 'medium', timeStyle: 'medium' });

const clock = new Store({ now: Date.now() });
setInterval(() => clock.set({ now: Date.now() }), 10_000);

export function Time({ at, short = false }: { at: string; short?: boolean }): ReactNode {
  const time = Date.parse(at);
  const seconds = (time - useStore(clock).now) / 1000;
  const [unit, length] = UNITS.find(([, length]) => Math.abs(seconds) >= length) ?? [];
  let words = short ? 'now' : seconds > 10 ? 'in under a minute' : 'just now';
  if (unit) {
    const amount = Math.round(seconds / length);
    words = short ? `${Math.abs(amount)}${unit[0]}` : relative.format(amount, unit);
  }
  return (
    <time dateTime={at} title={Number.isNaN(time) ? at : absolute.format(time)}>
      {words}
    </time>
  );
}
