// The model: what the calls' answers allow the vault to hold in the end.
export interface Call {
  start: number;
  end: number;
  outcome: 'done' | 'refused' | 'unknown';
  code: string;
  body: any;
}

export interface Append {
  path: string;
  /** Unique in the whole run. */
  line: string;
  call: Call;
}

export interface Proposed extends Append {
  resolutions: (Call & { effect: 'applied' | 'gone' })[];
}

export interface Move {
  from: string;
  to: string;
  call: Call;
}

export interface History {
  appends: Append[];
  proposals: Proposed[];
  /** For each note that is moved about, by its first path. */
  moves: Map<string, Move[]>;
}

type Notes = Record<string, string>;

export function checkAppends({ appends, proposals }: History, notes: Notes) {
  const violations: string[] = [];
  const writers = new Map(appends.map(({ line, call }) => [line, [call]]));
  for (const { line, resolutions } of proposals) {
    const accepts = resolutions.filter(({ effect }) => effect === 'applied');
    writers.set(line, accepts);
  }
  const seen = new Set<string>();
  for (const path of new Set([...appends, ...proposals].map((append) => append.path))) {
    let latestStart = 0;
    for (const line of linesOf(notes[path]).slice(1)) {
      const calls = writers.get(line)?.filter(({ outcome }) => outcome !== 'refused') ?? [];
      const done = calls.find(({ outcome }) => outcome === 'done');
      if (seen.has(line)) violations.push(`${line} happened twice in ${path}`);
      if (calls.length === 0) violations.push(`${line} is in ${path}, but was refused`);
      if (done && done.end < latestStart) violations.push(`${line} is out of order in ${path}`);
      latestStart = Math.max(latestStart, (done ?? calls[0])?.start ?? 0);
      seen.add(line);
    }
  }
  for (const [line, calls] of writers) {
    const acknowledged = calls.some(({ outcome }) => outcome === 'done');
    if (acknowledged && !seen.has(line)) violations.push(`${line} was acknowledged, and is lost`);
  }
  return violations;
}

/** `pending` has the line that each pending proposal would add. */
export function checkProposals({ proposals }: History, notes: Notes, pending: string[]) {
  return proposals.flatMap((proposal) => {
    const { line, path, call, resolutions } = proposal;
    const states = pending.filter((other) => other === line).map(() => 'pending');
    if (linesOf(notes[path]).includes(line)) states.push('applied');
    if (states.length <= 1 && allowedStates(proposal).includes(states[0] ?? 'gone')) return [];
    const codes = [call, ...resolutions].map(({ code }) => code);
    return [`${line} is ${states.join(' and ') || 'gone'} after ${codes.join(', ')}`];
  });
}

function allowedStates({ call, resolutions }: Proposed) {
  if (call.outcome !== 'done') return call.outcome === 'refused' ? ['gone'] : ['gone', 'pending'];
  const effects = (wanted: Call['outcome']): string[] =>
    resolutions.filter(({ outcome }) => outcome === wanted).map(({ effect }) => effect);
  const done = effects('done');
  if (done.length > 0) return done.length === 1 ? done : [];
  const missed = resolutions.some(({ code }) => code === 'proposalNotFound');
  return missed ? effects('unknown') : ['pending', ...effects('unknown')];
}

/** Each move has a new destination, so the note's last path tells which moves were made. */
export function checkMoves(first: string, moves: Move[], last: string) {
  const byDestination = new Map(moves.map((move) => [move.to, move]));
  const made = new Set<Move>();
  let path = last;
  for (let move; (move = byDestination.get(path)); path = move.from) made.add(move);
  const wrong = moves.filter((move) => move.call.outcome === (made.has(move) ? 'refused' : 'done'));
  return [
    ...(path === first ? [] : [`${last} did not come from ${first}`]),
    ...wrong.map(({ to, call }) => `The move to ${to} contradicts its answer, ${call.code}`),
  ];
}

export function linesOf(text = '') {
  return text.split('\n').filter(Boolean);
}
