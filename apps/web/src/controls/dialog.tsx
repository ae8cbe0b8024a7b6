import { useId, useLayoutEffect, useRef, type ReactNode } from 'react';
import { Action } from './action';

interface DialogProps {
  title: string;
  /** For Esc and a phone's Back. Without it, only the dialog's own buttons close it. */
  onClose?: () => void;
  children: ReactNode;
}

/** Modal for as long as it is rendered. */
export function Dialog({ title, onClose, children }: DialogProps): ReactNode {
  const dialog = useRef<HTMLDialogElement>(null);
  const heading = useId();
  useLayoutEffect(() => {
    const element = dialog.current;
    element?.showModal();
    element?.querySelector<HTMLElement>('[data-focus]')?.focus({ preventScroll: true });
    return () => element?.close();
  }, []);
  return (
    <dialog
      ref={dialog}
      aria-labelledby={heading}
      onCancel={(event) => {
        event.preventDefault();
        onClose?.();
      }}
      // A browser closes a dialog on the second Esc, whatever the page says.
      onClose={({ currentTarget }) => currentTarget.isConnected && currentTarget.showModal()}
    >
      <h2 id={heading}>{title}</h2>
      {children}
    </dialog>
  );
}

/** Ends a dialog that has no other button. */
export function CloseButton(props: { onClick: () => void; children: string }): ReactNode {
  return (
    <div className="buttons">
      <Action local {...props} />
    </div>
  );
}

interface ConfirmProps extends DialogProps {
  action: string;
  tone?: 'danger' | 'primary';
  disabled?: boolean;
  onConfirm: () => void;
}

/** Cancel has the focus, so that a stray Enter does no harm. */
export function Confirm(props: ConfirmProps): ReactNode {
  return (
    <Dialog title={props.title} onClose={props.onClose}>
      {props.children}
      <div className="buttons">
        <button data-focus onClick={props.onClose}>
          Cancel
        </button>
        <Action
          className={props.tone ?? 'danger'}
          disabled={props.disabled}
          onClick={props.onConfirm}
        >
          {props.action}
        </Action>
      </div>
    </Dialog>
  );
}
