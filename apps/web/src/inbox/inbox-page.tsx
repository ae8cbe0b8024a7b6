import './inbox.css';
import { useRef, type ReactNode } from 'react';
import { askAboutSelection } from '../batch/batch';
import { SelectionBar } from '../batch/selection-bar';
import { Blank } from '../controls/blank';
import { useShortcuts } from '../controls/shortcuts';
import { showToast } from '../controls/toast';
import { decide } from '../proposal/decision';
import { OpenProposal } from './open-proposal';
import { SoughtProposal } from './gone';
import type { Verdict } from '../proposal/requests';
import { queue } from '../queue/pending';
import { useStore } from '../store';
import { EmptyQueue } from './empty-queue';
import { FilterBar } from './filter-bar';
import { NO_FILTERS } from '../navigation/filters';
import { filterBy, inbox, openInFull, step } from '../navigation/inbox';
import { ListRow } from './list-row';
import { LongList, withCursorOnScreen } from './long-list';
import { clearSelection, toggleAllSelected, toggleSelected } from '../navigation/selection';
import { SkimCard } from './skim-card';

const KEY_BURST_MS = 1000;

export function InboxPage({ skim }: { skim: boolean }): ReactNode {
  const { proposals } = useStore(queue);
  const { listed, open, sought, pane, selected } = useStore(inbox);

  // While the selection bar is up, shortcuts act on the selection, even if all of it has gone.
  const resolve = (verdict: Verdict): void => {
    if (inbox.get().selected.size > 0) askAboutSelection(verdict);
    else if (skim) showToast('Select with x first, or press o to open this one.');
    else void decide(verdict);
  };
  // In a burst of presses scrolling lags behind the cursor, so do not ask that it be on screen.
  const movedAt = useRef(-Infinity);
  const move = (direction: 1 | -1): void => {
    if (!skim || performance.now() - movedAt.current < KEY_BURST_MS) step(direction);
    else withCursorOnScreen(() => step(direction));
    movedAt.current = performance.now();
  };
  useShortcuts({
    j: () => move(1),
    k: () => move(-1),
    a: () => resolve('accept'),
    r: () => resolve('reject'),
    f: () => resolve('refresh'),
    x: () => withCursorOnScreen(toggleSelected),
    X: toggleAllSelected,
    s: () => inbox.set({ view: skim ? 'review' : 'skim' }),
    o: () => withCursorOnScreen(openInFull),
    Escape: clearSelection,
  });

  const nothingMatches = (
    <Blank title="No proposal matches these filters">
      <button onClick={() => filterBy(NO_FILTERS)}>Show all proposals</button>
    </Blank>
  );
  let content;
  // One that is gone keeps its pane until the person moves on, also if it was the last.
  const hasProposal = !skim && (open !== null || sought !== null);
  if (proposals.length === 0 && !hasProposal) content = <EmptyQueue />;
  else if (skim) {
    content = (
      <div className="skim">
        <h1 className="visually-hidden">Skim proposals</h1>
        <FilterBar />
        {listed.length === 0 && nothingMatches}
        <LongList isSkim>
          {(proposal, state) => <SkimCard proposal={proposal} {...state} />}
        </LongList>
      </div>
    );
  } else {
    const narrowPane = proposals.length === 0 ? 'proposal' : pane;
    content = (
      <div className="review" data-pane={hasProposal ? narrowPane : 'list'}>
        <section className="list-pane" aria-label="Queue">
          <FilterBar />
          <LongList>{(proposal, state) => <ListRow proposal={proposal} {...state} />}</LongList>
        </section>
        <div className="proposal-pane">
          {open && <OpenProposal key={open.id} listed={open} />}
          {!open && (sought ? <SoughtProposal /> : nothingMatches)}
        </div>
      </div>
    );
  }
  return (
    <>
      {content}
      {selected.size > 0 && <SelectionBar />}
    </>
  );
}
