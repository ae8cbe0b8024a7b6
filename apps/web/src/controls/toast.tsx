import { useLayoutEffect, useRef, type ReactNode } from 'react';
import { mutations } from '../server/mutations';
import { Store, useStore } from '../store';
import { Text } from '../text/text';

const SHOWN_MS = 4000;

const toast = new Store({ message: '' });
let timer: ReturnType<typeof setTimeout> | undefined;

export function showToast(message: string): void {
  clearTimeout(timer);
  toast.set({ message });
  timer = setTimeout(() => toast.set({ message: '' }), SHOWN_MS);
}

/** What is being done, and what was just said. */
export function Toast(): ReactNode {
  const { message } = useStore(toast);
  const { running } = useStore(mutations);
  const element = useRef<HTMLDivElement>(null);
  // Showing the popover anew puts it above any dialog that has opened since.
  useLayoutEffect(() => {
    element.current?.togglePopover(false);
    element.current?.togglePopover(true);
  }, [message, running]);
  return (
    <div ref={element} className="toast" role="status" popover="manual">
      {[...running].map(([subject, words]) => (
        <p key={subject} className="working">
          <Text>{words}</Text>
        </p>
      ))}
      {message && (
        <p>
          <Text>{message}</Text>
        </p>
      )}
    </div>
  );
}
