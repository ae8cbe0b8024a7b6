// What scripts/mutate.mjs takes out, and which tests should notice.
const crashes = (title) => ({ spec: 'test/faults/crashes', title });
const editors = (title) => ({ spec: 'test/faults/editors', title });
const recovery = { spec: 'test/faults/recovery' };
const cutIn = (scenario) => crashes(`${scenario}.* ordinary .*power is cut`);
const killIn = (scenario) => crashes(`${scenario}.* ordinary .*killed`);
const rescue = editors('a modify.*rescuing');

const sync = (name, file, text, tests) => remove(`the sync of ${name}`, file, text, tests);
const remove = (name, file, text, tests) => ({
  name,
  file: `apps/worker/src/${file}.ts`,
  text,
  ...tests,
});

// prettier-ignore
export const MUTATIONS = [
  sync('a state file', 'disk/durable', 'disk.sync(draft)', cutIn('making a key')),
  sync('the state folder', 'disk/durable', 'disk.sync(path.dirname(file))', cutIn('making a key')),
  sync('a new folder', 'disk/durable', 'disk.sync(parent)', cutIn('a create')),
  sync('folders made before a crash', 'disk/durable', 'disk.sync(folder)', killIn('a create')),
  sync('.lettuce in recovery', 'commands/recovery', 'staging.secure()', killIn('first proposal')),
  sync('the log in recovery', 'commands/recovery', 'log.secure()', { ...recovery, title: 'halve' }),
  sync('the log', 'event-log/event-log', 'this.disk.sync(this.layout.eventLog)', recovery),
  sync('a proposal file', 'projections/proposal-store', 'this.disk.sync(draft)', cutIn('first proposal')),
  sync('the proposals folder', 'projections/proposal-store', 'this.disk.sync(this.vault.layout.proposals)', cutIn('a reject')),
  sync('an attribution', 'projections/state-store', 'this.disk.sync(file)', cutIn('a modify')),
  sync('the attribution folder', 'projections/state-store', 'this.disk.sync(this.vault.layout.attributions)', cutIn('a modify')),
  sync('staged text', 'write-path/staging', 'this.disk.writeAndSync(draft, text, like)', { by: 'this.disk.write(draft, text, like)', ...cutIn('a modify') }),
  sync('the staging folder', 'write-path/staging', 'this.disk.sync(this.layout.staging)', cutIn('letter case')),
  sync('a staged create', 'write-path/plan', /this.staging.sync\(\)(?=;\s+const step)/, recovery),
  sync('a staged modify', 'write-path/plan', /this.staging.sync\(\)(?=;\s+return)/, recovery),
  sync('staged link rewrites', 'write-path/relinking', 'this.staging.sync()', recovery),
  sync('a note taken away', 'write-path/steps', 'this.disk.sync(path.dirname(note))', recovery),
  sync("a note's folder", 'write-path/steps', 'this.disk.sync(folder)', cutIn('a modify')),
  sync('a save put back', 'write-path/second-look', 'this.steps.sync([step.path])', editors('a delete.*rescuing')),
  sync('a conflict copy', 'write-path/second-look', 'this.steps.sync([copy])', rescue),
  remove('the wait for a second look', 'write-path/second-look', 'WAIT_MS = 1000', { by: 'WAIT_MS = 0', ...rescue }),
  remove('the check of a displaced note', 'write-path/steps', 'out.digest === step.before', { by: 'true', ...recovery }),
  remove('the redelivery check by entry', 'commands/command-loop', 'log.entry(envelope.id)', recovery),
  remove('the redelivery check by receipt', 'commands/command-loop', 'log.outcomeOf(envelope.id)', recovery),
  { name: 'the staleness check', file: 'libs/proposals/src/decide/resolve.ts', text: 'if (staleReason)', by: 'if (false)', ...recovery },
  remove('the kernel lock', 'disk/vault-lock', '!tryLock(descriptor)', { by: 'false', spec: 'test/crashes/second-worker', needsBuild: true }),
];
