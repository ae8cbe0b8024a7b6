import fs from 'node:fs';
import type { CopyEdit, StepCall, WriteCall } from '#proposals';
import { digestOf } from '#vault';
import { type Files, saveFiles } from '../system/files';
import { cross } from './cases';
import { FILE_SYSTEMS, type FileSystem } from './faulty-disk';
import { HELPER, type Rig, SCRIBE, type Sent } from './rig';

/** In every text that a proposal or a write takes out of the vault or never brings into it. */
export const SECRET = 'zucchini';

export interface Scenario {
  name: string;
  notes: Record<string, string>;
  /** Brings the vault to where the command under test is next, and returns that. */
  prepare(rig: Rig): Promise<Sent> | Sent;
  /** The files that the command changes; null for one that goes. */
  changes?: Files;
  /** Part of what else holds afterwards, in the shape of a `View`. */
  then: object;
  /** The notes that an editor is to save. */
  edited?: string[];
  /** Files that get a new file's mode and owner. */
  created?: string[];
  /** Its steps are of the kinds that others have too, so a short run tries only some. */
  isSampled?: true;
}

const OLD = `# Plan\n\nSow ${SECRET}.\n`;
const NEW = '# Plan\n\nSow leeks.\n';
const DRAFT = `# Plan\n\nSow more ${SECRET}.\n`;
const plan = { 'Beds/Plan.md': OLD };
const path = 'Beds/Plan.md';
const write = (content: string, at = path): StepCall => ({
  tool: 'write_note',
  path: at,
  content,
});
const live = (call: WriteCall): Sent => ({ type: 'write', principal: SCRIBE, call });
const propose = (call: WriteCall, amend?: string): Sent => {
  return { type: 'write', principal: HELPER, call, amend };
};
const filed = async (rig: Rig, call: WriteCall) => (await rig.send(propose(call))).id as string;
const accept = async (rig: Rig, call: WriteCall): Promise<Sent> => {
  return { type: 'accept', id: await filed(rig, call), overrideLock: true };
};
const lock = { type: 'lock', principal: SCRIBE, path } as const;
const createKey: Sent = { type: 'createKey', label: 'guest', mode: 'propose', hash: 'aa' };
const expiresAt = '2999-01-01T00:00:00.000Z';
const addGrant: Sent = {
  type: 'addGrant',
  label: 'guest',
  create: { mode: 'propose', hash: 'aa' },
  client: { id: 'phone', metadata: {} },
  grant: { id: 'consent', clientId: 'phone', redirectHost: 'a.test', resource: '', expiresAt },
};

/** Makes `scribe` the last writer of these notes. */
async function sign(rig: Rig, notes: Record<string, string>) {
  for (const [at, text] of Object.entries(notes)) {
    fs.appendFileSync(`${rig.root}/${at}`, '.');
    const ifVersion = digestOf(`${text}.`);
    await rig.send(live({ tool: 'write_note', path: at, content: text, ifVersion }));
  }
}

export const SCENARIOS: Scenario[] = [
  {
    name: 'accepting a create in new folders',
    notes: {},
    prepare: (rig) => accept(rig, write(NEW, 'Beds/North/Plan.md')),
    changes: { 'Beds/North/Plan.md': NEW },
    then: { proposals: [], writers: { 'Beds/North/Plan.md': 'helper' } },
    edited: ['Beds/North/Plan.md'],
  },
  {
    name: 'accepting a modify',
    notes: plan,
    prepare: (rig) => accept(rig, write(NEW)),
    changes: { [path]: NEW },
    then: { proposals: [], writers: { [path]: 'helper' } },
    edited: [path],
  },
  {
    name: 'accepting a delete of a locked note',
    notes: plan,
    async prepare(rig) {
      await sign(rig, plan);
      await rig.send(lock);
      return accept(rig, { tool: 'delete_note', path });
    },
    changes: { [path]: null, '.trash/Plan.md': OLD },
    then: { proposals: [], locks: {}, writers: {} },
    edited: [path],
  },
  {
    // Rewritten twice, the new [[Seeds]] in Day.md would be taken for a link to the older note.
    name: 'accepting a move with link rewrites',
    isSampled: true,
    notes: {
      [path]: 'See [the shed](../Shed.md).\n',
      'Shed.md': 'Back to [[Plan]].\n',
      'Old/Deep/Seeds.md': 'Seeds.\n',
      'Log/Day.md': 'Read [[Plan]], then [[Seeds]].\n',
    },
    async prepare(rig) {
      await sign(rig, { [path]: this.notes[path]!, 'Shed.md': this.notes['Shed.md']! });
      await rig.send(lock);
      return accept(rig, { tool: 'move_note', path, newPath: 'Log/Year/Seeds.md' });
    },
    changes: {
      [path]: null,
      'Log/Year/Seeds.md': 'See [the shed](../../Shed.md).\n',
      'Shed.md': 'Back to [[Seeds]].\n',
      'Log/Day.md': 'Read [[Seeds]], then [[Old/Deep/Seeds]].\n',
    },
    then: {
      proposals: [],
      locks: { 'Log/Year/Seeds.md': 'scribe' },
      writers: { 'Log/Year/Seeds.md': 'scribe', 'Shed.md': 'scribe' },
    },
    edited: [path, 'Log/Year/Seeds.md', 'Log/Day.md'],
  },
  {
    name: 'accepting a move that changes only letter case',
    notes: plan,
    prepare: (rig) => accept(rig, { tool: 'move_note', path, newPath: 'Beds/PLAN.md' }),
    changes: { [path]: null, 'Beds/PLAN.md': OLD },
    then: { proposals: [] },
    edited: [path],
  },
  {
    name: 'accepting a changeset that creates, modifies, moves, swaps and deletes',
    isSampled: true,
    notes: {
      [path]: OLD,
      'Oak.md': 'An oak.\n',
      'Elm.md': 'An elm.\n',
      'Old/Seeds.md': 'Beans.\n',
      'Old/map.png': 'A map.',
      'Weeds.md': 'Dock.\n',
      'Log/Day.md': 'Read [[Oak]], then [[Elm]].\n',
    },
    async prepare(rig) {
      await sign(rig, { 'Oak.md': this.notes['Oak.md']! });
      await rig.send({ ...lock, path: 'Oak.md' });
      const move = (from: string, newPath: string) =>
        ({ tool: 'move_note', path: from, newPath }) as const;
      const steps: StepCall[] = [
        write(NEW),
        write('A spade.\n', 'Shed/Tools.md'),
        ...[move('Oak.md', 'Spare.md'), move('Elm.md', 'Oak.md'), move('Spare.md', 'Elm.md')],
        move('Old/', 'Store'),
        write('Peas.\n', 'Store/Seeds.md'),
        { tool: 'delete_note', path: 'Weeds.md' },
      ];
      return accept(rig, { tool: 'apply_changes', steps });
    },
    changes: {
      [path]: NEW,
      'Shed/Tools.md': 'A spade.\n',
      'Oak.md': 'An elm.\n',
      'Elm.md': 'An oak.\n',
      'Old/Seeds.md': null,
      'Old/map.png': null,
      'Store/Seeds.md': 'Peas.\n',
      'Store/map.png': 'A map.',
      'Weeds.md': null,
      '.trash/Weeds.md': 'Dock.\n',
      'Log/Day.md': 'Read [[Elm]], then [[Oak]].\n',
    },
    created: ['Shed/Tools.md'],
    then: {
      proposals: [],
      locks: { 'Elm.md': 'scribe' },
      writers: {
        [path]: 'helper',
        'Shed/Tools.md': 'helper',
        'Elm.md': 'scribe',
        'Store/Seeds.md': 'helper',
      },
    },
  },
  {
    name: 'accepting a created and a replaced attachment',
    notes: { 'Beds/yield.csv': `${SECRET},3\n` },
    prepare(rig) {
      const steps: StepCall[] = [
        { tool: 'write_attachment', path: 'Beds/yield.csv', text: 'leek,4\n' },
        { tool: 'write_attachment', path: 'Maps/beds.png', base64: btoa('PNG\0\r\n') },
      ];
      return accept(rig, { tool: 'apply_changes', steps });
    },
    changes: { 'Beds/yield.csv': 'leek,4\n', 'Maps/beds.png': 'PNG\0\r\n' },
    created: ['Maps/beds.png'],
    isSampled: true,
    then: { proposals: [] },
  },
  {
    name: 'replacing an attachment live',
    notes: { 'yield.csv': 'kale,3\n' },
    prepare: async () => live({ tool: 'write_attachment', path: 'yield.csv', text: 'leek,4\n' }),
    changes: { 'yield.csv': 'leek,4\n', '.trash/yield.csv': 'kale,3\n' },
    isSampled: true,
    then: { proposals: [] },
  },
  {
    name: 'an undo of a new note, a folder that moved and a deleted attachment',
    notes: { 'Old/Seeds.md': 'Beans.\n', 'map.png': 'A map.', 'Day.md': '[[Old/Seeds]]\n' },
    async prepare(rig) {
      const steps: StepCall[] = [
        write(NEW),
        { tool: 'move_note', path: 'Old/', newPath: 'Store' },
        { tool: 'delete_note', path: 'map.png' },
      ];
      // The proposal holds this time, and must be the same in every run.
      fs.utimesSync(`${rig.root}/map.png`, 1767225600, 1767225600);
      const id = await filed(rig, { tool: 'apply_changes', steps });
      return { type: 'undo', receipt: (await rig.send({ type: 'accept', id, undo: true })).undo };
    },
    changes: {
      [path]: null,
      'Store/Seeds.md': null,
      'Old/Seeds.md': 'Beans.\n',
      '.trash/map.png': null,
      'map.png': 'A map.',
      'Day.md': '[[Old/Seeds]]\n',
    },
    created: [path],
    isSampled: true,
    then: { proposals: [{ path: 'Old/' }], writers: {} },
  },
  {
    name: 'a split',
    notes: plan,
    async prepare(rig) {
      const steps = [write(NEW), write('A spade.\n', 'Tools.md')];
      const id = await filed(rig, { tool: 'apply_changes', steps });
      return { type: 'split', id, paths: ['Tools.md'] };
    },
    then: { proposals: [{ changes: [{ path: 'Tools.md' }] }, { changes: [{ path }] }] },
  },
  {
    name: 'a live append',
    notes: { [path]: NEW },
    prepare: () => live({ tool: 'append_to_note', path, content: 'Water.\n' }),
    changes: { [path]: `${NEW}Water.\n` },
    then: { writers: { [path]: 'scribe' } },
    edited: [path],
  },
  {
    name: 'the first proposal',
    notes: plan,
    prepare: () => propose(write(NEW)),
    then: { proposals: [{ before: OLD, after: NEW }] },
  },
  {
    name: 'an amendment',
    notes: plan,
    prepare: async (rig) => propose(write(NEW), await filed(rig, write(DRAFT))),
    then: { proposals: [{ before: OLD, after: NEW }] },
    edited: [path],
  },
  {
    name: 'a re-issue',
    notes: plan,
    async prepare(rig) {
      await filed(rig, write(NEW));
      saveFiles(rig.root, { [path]: OLD.replace('Plan', 'Spring') });
      return { type: 'reconcile', onConflict: 'keep' };
    },
    then: { proposals: [{ after: NEW.replace('Plan', 'Spring') }] },
    edited: [path],
  },
  {
    name: "filing a working copy's edits, one at once and one as an amendment",
    notes: { ...plan, 'Log.md': 'Dug.\n' },
    async prepare(rig) {
      const file = (edits: CopyEdit[], onlyPropose: boolean): Sent => {
        return {
          type: 'fileCopy',
          principal: SCRIBE,
          edits,
          goneFolders: [],
          runPaths: [],
          onlyPropose,
        };
      };
      const edit = (at: string, seen: string, content: string, origin?: string): CopyEdit => {
        return { path: at, newPath: at, originPath: at, isNote: true, seen, content, origin };
      };
      await rig.send(file([edit(path, OLD, DRAFT)], true));
      return file([edit(path, DRAFT, NEW, OLD), edit('Log.md', 'Dug.\n', 'Sown.\n')], false);
    },
    changes: { 'Log.md': 'Sown.\n' },
    isSampled: true,
    then: { proposals: [{ before: OLD, after: NEW }], writers: { 'Log.md': 'scribe' } },
  },
  {
    name: 'a reject',
    notes: plan,
    prepare: async (rig) => ({ type: 'reject', id: await filed(rig, write(DRAFT)) }),
    then: { proposals: [] },
  },
  { name: 'locking', notes: plan, prepare: () => lock, then: { locks: { [path]: 'scribe' } } },
  {
    name: 'unlocking',
    notes: plan,
    prepare: (rig) => rig.send(lock).then(() => ({ type: 'unlock', principal: SCRIBE, path })),
    then: { locks: {} },
  },
  { name: 'making a key', notes: {}, prepare: () => createKey, then: { keys: { guest: 'aa' } } },
  {
    name: 'rotating a key',
    notes: {},
    prepare: (rig) =>
      rig.send(createKey).then(() => ({ type: 'rotateKey', label: 'guest', hash: 'bb' })),
    then: { keys: { guest: 'bb' } },
  },
  {
    name: 'revoking a key',
    notes: {},
    prepare: (rig) => rig.send(createKey).then(() => ({ type: 'revokeKey', label: 'guest' })),
    then: { keys: {} },
  },
  {
    name: 'allowing an OAuth client',
    notes: {},
    prepare: () => addGrant,
    then: { keys: { guest: 'aa' }, clients: ['phone'], grants: { consent: 'no tokens' } },
  },
  {
    name: 'issuing tokens',
    notes: {},
    async prepare(rig) {
      await rig.send(addGrant);
      const principal = { kind: 'key', label: 'guest', hash: 'aa', grantId: 'consent' } as const;
      const [accessToken, refreshToken] = [
        { hash: 'bb', expiresAt },
        { hash: 'cc', expiresAt },
      ];
      return { type: 'issueTokens', principal, accessToken, refreshToken };
    },
    then: { grants: { consent: 'cc' } },
  },
];

/** The kind of file system matters only to a scenario that changes notes. */
export const ON_EACH_FILE_SYSTEM = cross({ scenario: SCENARIOS, fileSystem: FILE_SYSTEMS }).filter(
  ({ scenario, fileSystem }) => scenario.changes || fileSystem === 'ordinary',
);

export function scenarioOf(words: string) {
  return SCENARIOS.find(({ name }) => name.includes(words))!;
}

/** Sets a scenario up. Its notes get a mode, and for root an owner, that no new file would get. */
export async function stage(rig: Rig, scenario: Scenario, fileSystem?: FileSystem) {
  await rig.reset(scenario.notes, fileSystem);
  for (const note of Object.keys(scenario.notes)) {
    fs.chmodSync(`${rig.root}/${note}`, 0o640);
    if (process.getuid?.() === 0) fs.chownSync(`${rig.root}/${note}`, 1234, 5678);
  }
  const command = await scenario.prepare(rig);
  await rig.tidy();
  return rig.envelope(command);
}
