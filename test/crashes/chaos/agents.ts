import fs from 'node:fs';
import path from 'node:path';
import { readFiles } from '../../system/files';
import type { Cluster } from './cluster';
import {
  checkAppends,
  checkMoves,
  checkProposals,
  type History,
  linesOf,
  type Proposed,
} from './history';
import type { Random } from './random';

export const AGENTS = ['a', 'b', 'c'];
/** A note is left behind after this many steps, so that none grows large. */
const STEPS_PER_NOTE = 400;

const firstPath = (agent: string) => `moved/${agent}-0.md`;
const hubsOf = (paths: string[]) => ({
  'wiki.md': paths.map((note) => `[[${path.basename(note, '.md')}]]\n`).join(''),
  'markdown.md': paths.map((note) => `[note](${note})\n`).join(''),
});

export const FIRST_NOTES = {
  ...Object.fromEntries(AGENTS.map((agent) => [firstPath(agent), `Moved by ${agent}.\n`])),
  ...hubsOf(AGENTS.map(firstPath)),
};

export interface Keys {
  propose: string;
  write: string;
}

/** Agents that append, propose, resolve and move, and the record of what they were told. */
export class Agents {
  private steps = 0;
  private readonly history: History = {
    appends: [],
    proposals: [],
    moves: new Map(AGENTS.map((agent) => [firstPath(agent), []])),
  };

  constructor(
    private readonly cluster: Cluster,
    private readonly keys: Keys,
  ) {}

  async step(agent: string, random: Random) {
    const line = `${agent}-${++this.steps}`;
    const choice = random.below(10);
    if (choice === 0) return this.move(agent, line, random);
    const note = this.noteOf(random.pick([agent, 'shared']));
    const key = choice < 6 ? this.keys.write : this.keys.propose;
    const call = await this.cluster.call(random, (client) =>
      client.tool(key, 'append_to_note', { path: note, content: `${line}\n` }),
    );
    if (key === this.keys.write) return void this.history.appends.push({ path: note, line, call });
    const proposal = { path: note, line, call, resolutions: [] };
    this.history.proposals.push(proposal);
    if (call.outcome === 'done') await this.resolve(proposal, random);
  }

  violations() {
    const { lettuce } = this.cluster;
    const notes = lettuce.notes();
    const pending = Object.values(readFiles(`${lettuce.vault}/.lettuce/proposals`)).map(
      (text) => linesOf(JSON.parse(text).after).at(-1) ?? '',
    );
    const violations = [
      ...checkAppends(this.history, notes),
      ...checkProposals(this.history, notes, pending),
    ];
    for (const agent of AGENTS) {
      const [first, paths] = [firstPath(agent), this.pathsOf(agent)];
      const last = paths[0] ?? '';
      if (paths.length !== 1 || notes[last] !== `Moved by ${agent}.\n`) {
        violations.push(`${first} has become: ${paths.join(', ')}`);
      }
      violations.push(...checkMoves(first, this.history.moves.get(first)!, last));
    }
    const hubs = hubsOf(AGENTS.flatMap((agent) => this.pathsOf(agent)));
    for (const [hub, text] of Object.entries(hubs)) {
      if (notes[hub] !== text) violations.push(`${hub} has broken links: ${notes[hub]}`);
    }
    return violations;
  }

  /** Sometimes once too often, and sometimes not at all. */
  private async resolve({ call: filed, resolutions }: Proposed, random: Random) {
    const { id } = filed.body;
    for (let tries = random.pick([0, 3, 3, 3, 3, 3, 3, 3]); tries > 0; tries--) {
      const way = random.pick(['accept', 'accept', 'reject', 'withdraw']);
      const call = await this.cluster.call(random, (client) =>
        way === 'withdraw'
          ? client.tool(this.keys.propose, 'withdraw_proposal', { id })
          : client.admin('POST', `/proposals/${id}/${way}`, {}),
      );
      resolutions.push({ ...call, effect: way === 'accept' ? 'applied' : 'gone' });
      if (call.outcome === 'done' && random.below(8) > 0) return;
    }
  }

  private async move(agent: string, name: string, random: Random) {
    const [from, to] = [this.pathsOf(agent)[0], `moved/${name}.md`];
    if (!from) return;
    const call = await this.cluster.call(random, (client) =>
      client.tool(this.keys.write, 'move_note', { path: from, newPath: to }),
    );
    this.history.moves.get(firstPath(agent))!.push({ from, to, call });
  }

  private pathsOf(agent: string) {
    const names = fs.readdirSync(`${this.cluster.lettuce.vault}/moved`);
    return names.filter((name) => name.startsWith(`${agent}-`)).map((name) => `moved/${name}`);
  }

  private noteOf(owner: string) {
    const { lettuce } = this.cluster;
    const note = `lines/${owner} ${Math.floor(this.steps / STEPS_PER_NOTE)}.md`;
    if (!fs.existsSync(`${lettuce.vault}/${note}`)) lettuce.save({ [note]: 'Lines:\n' });
    return note;
  }
}
