import { useMemo, useRef, type ReactNode } from 'react';
import { OPERATION_NAMES } from '../proposal/operation-tag';
import { queue } from '../queue/pending';
import { useStore } from '../store';
import { spellOutHidden } from '../text/hidden-characters';
import { count, number } from '../text/wording';
import { countAgents, countFolders, countOperations, NO_FILTERS, type Filters } from './filters';
import { filterBy, inbox } from './inbox';
import { chosen, toggleAllSelected } from './selection';

export function FilterBar(): ReactNode {
  const { proposals, loaded } = useStore(queue);
  const { filters, listed, selected } = useStore(inbox);
  const choices = useMemo(() => {
    const stale = proposals.filter(({ staleReason }) => staleReason).length;
    return {
      agent: countAgents(proposals),
      folder: countFolders(proposals),
      operation: countOperations(proposals),
      staleness: new Map([
        ['fresh', proposals.length - stale],
        ['stale', stale],
      ]),
    };
  }, [proposals]);
  const ticked = chosen(listed, selected).length;
  const filtered = Object.values(filters).some(Boolean);

  return (
    <div className="filter-bar">
      <div className="filters">
        <input
          type="search"
          aria-label="Search"
          placeholder="Search paths and reasons"
          value={filters.search}
          onChange={({ target }) => filterBy({ search: target.value })}
          onKeyDown={({ key, currentTarget }) => key === 'Enter' && currentTarget.blur()}
        />
        <Filter
          name="operation"
          label="Operation"
          all="Any kind"
          counts={choices.operation}
          names={OPERATION_NAMES}
        />
        <Filter name="agent" label="Agent" all="All agents" counts={choices.agent} />
        <Filter name="folder" label="Folder" all="All folders" counts={choices.folder} />
        <Filter name="staleness" label="Staleness" all="Any state" counts={choices.staleness} />
      </div>
      <div className="list-summary">
        <label>
          <input
            type="checkbox"
            checked={ticked > 0 && ticked === listed.length}
            ref={(box) => void (box && (box.indeterminate = ticked > 0 && ticked < listed.length))}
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
  name: keyof Filters;
  label: string;
  all: string;
  counts: Map<string, number>;
  /** What to call the options, where that is not their value. */
  names?: Record<string, string>;
}

function Filter({ name, label, all, counts, names }: FilterProps): ReactNode {
  const value = useStore(inbox).filters[name];
  const byPointer = useRef(false);
  const options = useMemo(
    () =>
      [...new Set([...counts.keys(), value])]
        .filter(Boolean)
        .sort(new Intl.Collator().compare)
        .map((option) => (
          <option key={option} value={option}>
            {names?.[option] ?? spellOutHidden(option)} ({number(counts.get(option) ?? 0)})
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
      onKeyDown={() => (byPointer.current = false)}
      onChange={({ target }) => {
        filterBy({ [name]: target.value });
        // After a choice by pointer, letters should be shortcuts again and not pick options.
        if (byPointer.current) target.blur();
      }}
    >
      <option value="">{all}</option>
      {options}
    </select>
  );
}
