import type { Announcement, StateEvent } from '#proposals';
import type { LoggedEvent } from '../event-log/entry';
import type { Indexer } from '../indexing';
import type { ProposalStore } from './proposal-store';
import type { StateStore } from './state-store';

/** Puts events into the files, durably, and announces them. Replay uses the very same code. */
export class Projections {
  constructor(
    private readonly proposals: ProposalStore,
    private readonly state: StateStore,
    private readonly indexer: Indexer,
    private readonly announce: (announcements: Announcement[]) => void,
  ) {}

  /** Before the events are logged: does what could fail and that nobody can see. */
  prepare(events: readonly StateEvent[]): void {
    if (events.some(isAboutProposal)) this.proposals.checkWritable();
    for (const event of events) {
      if (event.type === 'proposalFiled') this.proposals.draft(event.proposal);
    }
  }

  discardPrepared(): void {
    this.proposals.discardDrafts();
  }

  apply(events: readonly LoggedEvent[]): void {
    for (const event of events) this.project(event);
    if (events.some(setsAttribution)) this.state.syncAttributions();
    const announcements = proposalAnnouncements(events);
    if (announcements.length === 0) return;
    this.proposals.sync();
    this.announce(announcements);
  }

  notesChanged(files: string[]): void {
    const paths = files.filter((file) => !file.startsWith('.trash/'));
    if (paths.length === 0) return;
    this.indexer.update(paths);
    this.announce(paths.map((path) => ({ type: 'noteChanged', path })));
  }

  private project(event: LoggedEvent): void {
    switch (event.type) {
      case 'proposalFiled':
        return this.proposals.file(event.proposal);
      case 'proposalResolved':
        return this.proposals.remove(event.id);
      case 'noteLocked':
        return this.state.setLock(event.path, event.lock);
      case 'noteUnlocked':
        return this.state.setLock(event.path, null);
      case 'noteAttributed':
        return this.state.setAttribution(event.path, event.attribution);
      case 'keyCreated':
      case 'keyRotated':
      case 'scheduleChanged':
      case 'scheduleRan':
        return this.state.setKey(event.key.label, event.key);
      case 'keyRevoked':
        return this.state.setKey(event.label, null);
      case 'writeStarted':
      case 'writeCommitted':
      case 'writeAbandoned':
      case 'relinkingPlanned':
      case 'relinkingSkipped':
        return;
      default:
        throw new Error(`Unknown event ${(event satisfies never as LoggedEvent).type}.`);
    }
  }
}

function isAboutProposal({ type }: LoggedEvent): boolean {
  return type === 'proposalFiled' || type === 'proposalResolved';
}

function setsAttribution(event: LoggedEvent): boolean {
  return event.type === 'noteAttributed' && event.attribution !== null;
}

type AboutProposal = Extract<Announcement, { id: string }>;

export function proposalAnnouncements(events: readonly LoggedEvent[]): AboutProposal[] {
  return events.flatMap((event): AboutProposal[] => {
    if (event.type === 'proposalResolved') return [event];
    if (event.type !== 'proposalFiled') return [];
    const { id, path } = event.proposal;
    return [{ type: event.type, id, path }];
  });
}
