import { cross, PATIENCE_MS, sample, sampleEachStep, upTo, useCases } from './cases';
import { type Operation, systemError } from './faulty-disk';
import { Rehearsal } from './rehearsal';
import { useRig } from './rig';
import { ON_EACH_FILE_SYSTEM } from './scenarios';

jest.setTimeout(PATIENCE_MS);
const rig = useRig();
const runCases = useCases();

const CODES = ['ENOSPC', 'EIO', 'EACCES'];
const EXTENTS = ['once', 'that kind of operation', 'every operation'] as const;
const ENDINGS = ['it clears', 'kill', 'everything'] as const;

test.each(ON_EACH_FILE_SYSTEM)(
  '$scenario.name is answered truly whichever step fails, on a file system $fileSystem',
  async ({ scenario, fileSystem }) => {
    const rehearsal = await Rehearsal.of(rig, scenario, fileSystem);
    const at = upTo(rehearsal.steps.length);
    const cases = cross({ at, code: CODES, extent: EXTENTS, ending: ENDINGS });
    const some =
      fileSystem === 'ordinary' && !scenario.isSampled
        ? sampleEachStep(cases, 1 / 300)
        : sample(cases, 1 / 300);

    await runCases('injected faults', some, async (each) => {
      const envelope = await rehearsal.stage();
      let first: Operation | undefined;
      rig.onStep((step, operation) => {
        if (step === each.at) first = operation;
        const recurs =
          each.extent === 'every operation' ||
          (each.extent === 'that kind of operation' && operation.kind === first?.kind);
        if (step === each.at || (first && recurs)) return systemError(each.code, operation.file);
      });
      const answer = await rig.deliver(envelope);
      expect([undefined, 'storageFailed', 'outcomeUnknown']).toContain(answer.error?.code);
      if (answer.error) expect(answer.error.message).toContain(each.code);
      // A crash comes at once if it can, before the worker has had a chance to make amends.
      if (!first || each.ending === 'it clears') await rig.settle();
      rehearsal.expectWholeNotes();

      rig.onStep();
      if (each.ending === 'it clears') await rig.wait(300);
      else await rig.crash(each.ending).then(() => rig.start());
      await rehearsal.expectRecovered(envelope, answer);
    });
  },
);
