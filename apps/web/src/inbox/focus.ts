/** Gives the focus to the change or the stream, so that Space and the arrow keys scroll it. */
export function focusReading(): void {
  document.querySelector<HTMLElement>('.proposal-body, .skim-list')?.focus();
}

/** Like `focusReading`, unless the person is using a control. */
export function focusReadingIfIdle(): void {
  if (!document.activeElement?.matches('select, input[type=search], :focus-visible'))
    focusReading();
}
