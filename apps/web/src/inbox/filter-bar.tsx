import { useMemo, useRef, type ReactNode } from 'react';
import { flushSync } from 'react-dom';
import { count, number } from '#clients';
import { useShortcuts } from '../controls/shortcuts';
import { OPERATION_NAMES } from '../proposal/labels';
import { queue } from '../queue/pending';
import { useStore } from '../store';
import { spellOutHidden } from '../text/hidden-characters';
import { countChoices, NO_FILTERS, ROOT, type Filters } from '../navigation/filters';
import { filterBy, inbox } from '../navigation/inbox';
import { splitSelection, toggleAllSelected } from '../navigation/selection';
import { focusReading } from './focus';

const FOLDER_NAMES = { [ROOT]: 'Vault root' };

/** Makes letters shortcuts again. */
function leave(field: HTMLElement): void {
  field.blur();
  focusReading();
}

export function FilterBar(): ReactNode {
  const { proposals, loaded } = useStore(queue);
  const { filters, listed } = useStore(inbox);
  const selected = splitSelection().chosen.length;
  const filtered = Object.values(filters).some(Boolean);
  const search = useRef<HTMLInputElement>(null);
  useShortcuts({
    '/': () => {
      // A narrow window may be showing the proposal in place of the list.
      if (!search.current?.offsetParent) flushSync(() => inbox.set({ pane: 'list' }));
      search.current?.focus();
      search.current?.select();
    },
  });

  return (
    <div className="filter-bar">
      <div
        className="filters"
        onKeyDown={(event) => {
          if (event.key !== 'Escape' || event.nativeEvent.isComposing) return;
          // A browser would also empty the search.
          event.preventDefault();
          leave(event.target as HTMLElement);
        }}
      >
        <input
          ref={search}
          aria-keyshortcuts="/"
          type="search"
          aria-label="Search"
          placeholder="Search paths and reasons"
          value={filters.search}
          onChange={({ target }) => filterBy({ search: target.value })}
          onKeyDown={({ key, currentTarget }) => key === 'Enter' && leave(currentTarget)}
        />
        <Filter name="operation" label="Operation" all="Any kind" names={OPERATION_NAMES} />
        <Filter name="agent" label="Agent" all="All agents" />
        <Filter name="folder" label="Folder" all="All folders" names={FOLDER_NAMES} />
        <Filter name="staleness" label="Staleness" all="Any state" />
      </div>
      <div className="list-summary">
        <label>
          <input
            type="checkbox"
            checked={selected > 0 && selected === listed.length}
            ref={(box) =>
              void (box && (box.indeterminate = selected > 0 && selected < listed.length))
            }
            disabled={listed.length === 0 || loaded !== 'wholly'}
            onChange={toggleAllSelected}
          />
          Select all
        </label>
        <span>
          {filtered && `${number(listed.length)} of `}
          {count(proposals.length, 'proposal')}
          {loaded !== 'wholly' && ' so far'}
        </span>
        {filtered && (
          <button className="link" onClick={() => filterBy(NO_FILTERS)}>
            Show all
          </button>
        )}
      </div>
    </div>
  );
}

interface FilterProps {
  name: Exclude<keyof Filters, 'search'>;
  label: string;
  all: string;
  /** What to call the options, where that is not their value. */
  names?: Record<string, string>;
}

function Filter({ name, label, all, names }: FilterProps): ReactNode {
  const { filters } = useStore(inbox);
  const { proposals } = useStore(queue);
  const value = filters[name];
  const counts = useMemo(() => countChoices(proposals, filters, name), [proposals, filters, name]);
  const byPointer = useRef(false);
  const options = useMemo(
    () =>
      [...new Set([...counts.keys(), value])]
        .filter(Boolean)
        .sort(new Intl.Collator().compare)
        .map((option) => (
          <option key={option} value={option}>
            {names && Object.hasOwn(names, option) ? names[option] : spellOutHidden(option)} (
            {number(counts.get(option) ?? 0)})
          </option>
        )),
    [counts, value, names],
  );
  return (
    <select
      aria-label={label}
      className={value ? 'active' : undefined}
      value={value}
      onPointerDown={() => (byPointer.current = true)}
      onKeyDown={({ key, currentTarget }) => {
        // Whoever opened it with the pointer, and closed it again, means a letter as a shortcut.
        if (byPointer.current && /^\S$/.test(key)) leave(currentTarget);
        byPointer.current = false;
      }}
      onBlur={() => (byPointer.current = false)}
      onChange={({ target }) => {
        filterBy({ [name]: target.value });
        // After a choice by pointer, letters should be shortcuts again and not pick options.
        if (byPointer.current) leave(target);
      }}
    >
      <option value="">{all}</option>
      {options}
    </select>
  );
}
