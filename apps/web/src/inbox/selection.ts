import type { ListedProposal } from '#proposals';
import { inbox } from './inbox';

let lastToggled: string | undefined;

/** With `range`, everything back to the one toggled last goes the same way. */
export function toggleSelected(id: string, { range = false } = {}): void {
  const { listed } = inbox.get();
  const selected = new Set(inbox.get().selected);
  const adding = !selected.has(id);
  const here = listed.findIndex((one) => one.id === id);
  const there = range ? listed.findIndex((one) => one.id === lastToggled) : -1;
  const ends = there < 0 ? [here] : [here, there];
  for (const one of listed.slice(Math.min(...ends), Math.max(...ends) + 1)) {
    if (adding) selected.add(one.id);
    else selected.delete(one.id);
  }
  lastToggled = id;
  inbox.set({ selected });
}

export function toggleAllSelected(): void {
  const { listed, selected } = inbox.get();
  if (listed.every(({ id }) => selected.has(id))) clearSelection();
  else inbox.set({ selected: new Set(listed.map(({ id }) => id)) });
}

export function clearSelection(): void {
  inbox.set({ selected: new Set() });
}

/** What a batch would act on: selected, still pending, and in the list as it is filtered. */
export function chosen(listed: ListedProposal[], selected: ReadonlySet<string>): ListedProposal[] {
  return selected.size > 0 ? listed.filter(({ id }) => selected.has(id)) : [];
}
