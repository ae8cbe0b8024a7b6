// The log's events of older state formats. Each is known by its own shape, so the upgrade can stop
// anywhere and start again.
import type { Move } from '#markdown';
import type { AccessRules, ReconcileResult, Refusal, ResolutionType, StateEvent } from '#proposals';
import type { Layout } from '#vault';
import { openStateFolder, STATE_FORMAT } from '#vault/settings';
import { type Disk, replaceDurably } from '../disk/disk';
import type { LoggedEvent, RelinkingPlan, Step } from './events';
import type { LogLine } from './log-entry';

type Format1Event =
  | { type: 'writeStarted'; step?: Step & { relinking?: Move }; onCommit?: StateEvent[] }
  | { type: 'writeCommitted'; staged: string }
  | { type: 'writeAbandoned'; staged: string; refusal: Refusal }
  | { type: 'relinkingPlanned'; move: Move; paths: string[] }
  | { type: 'proposalResolved'; id: string; path: string };

type Format3Event = RelinkingPlan & { grant: AccessRules };

/** Format 1 did not log who caused an event. */
const actor = { kind: 'unknown' } as const;

interface Answer {
  status?: string;
  results?: ReconcileResult[];
}

/** Call it before the log is first written, so that an older version never meets a newer event. */
export function raiseFormat(layout: Layout, disk: Disk): void {
  const { format, vaultId } = openStateFolder(layout.stateDir);
  if (format === STATE_FORMAT) return;
  replaceDurably(disk, layout.state, `${JSON.stringify({ format: STATE_FORMAT, vaultId })}\n`);
}

export function upgradeLines(lines: LogLine[]): LogLine[] {
  const answers = new Map<string, Answer>();
  return lines.map((line) => {
    if (line.answer) answers.set(line.command, line.answer);
    const answer = answers.get(line.command) ?? {};
    return line.events ? { ...line, events: line.events.map((e) => upgrade(e, answer)) } : line;
  });
}

/** An event that makes no sense stays as it is, for recovery to set aside. */
function upgrade(event: LoggedEvent | Format1Event | Format3Event, answer: Answer): LoggedEvent {
  if (event.type === 'writeStarted' && event.step && Array.isArray(event.onCommit)) {
    const { relinking, ...step } = event.step;
    const onCommit = event.onCommit.map((each) => upgrade(each, answer) as StateEvent);
    const started = { type: 'transactionStarted', id: step.staged, onCommit } as const;
    return { ...started, steps: [step], relinking: relinking && true };
  }
  if (event.type === 'writeCommitted') return { type: 'transactionCommitted', id: event.staged };
  if (event.type === 'writeAbandoned') {
    return { type: 'transactionRolledBack', id: event.staged, refusal: event.refusal };
  }
  if (event.type === 'relinkingPlanned' && 'move' in event) {
    return { type: event.type, map: { moves: [event.move] }, paths: event.paths, actor };
  }
  if (event.type === 'relinkingPlanned' && 'grant' in event) {
    const { grant, ...plan } = event;
    return { ...plan, folderRules: grant };
  }
  if (event.type !== 'proposalResolved') return event as LoggedEvent;
  return { ...event, type: resolutionOf(event.id, answer), actor };
}

function resolutionOf(id: string, { status, results = [] }: Answer): ResolutionType {
  if (status === 'accepted') return 'proposalAccepted';
  if (status === 'rejected') return 'proposalRejected';
  const isReissued = results.some((result) => result.id === id && result.outcome === 'reissued');
  return isReissued ? 'proposalReissued' : 'proposalWithdrawn';
}
