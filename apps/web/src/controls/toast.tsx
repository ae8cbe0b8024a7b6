import type { ReactNode } from 'react';
import { Store, useStore } from '../store';
import { Text } from '../text/text';

const SHOWN_MS = 4000;

const toast = new Store({ message: '' });
let timer: ReturnType<typeof setTimeout> | undefined;

/** A `lasting` message stays until the next one, which may be empty. */
export function say(message: string, { lasting = false } = {}): void {
  clearTimeout(timer);
  toast.set({ message });
  if (!lasting) timer = setTimeout(() => toast.set({ message: '' }), SHOWN_MS);
}

export function Toast(): ReactNode {
  const { message } = useStore(toast);
  return (
    <div className="toast" role="status">
      {message && (
        <p>
          <Text>{message}</Text>
        </p>
      )}
    </div>
  );
}
