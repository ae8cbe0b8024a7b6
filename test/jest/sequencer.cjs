const SLOWEST = /\/test\/(faults\/(crashes|editors|many-files)|web\/|access-property|cli\/serve)/;

function rank({ path, context }) {
  if (SLOWEST.test(path)) return 0;
  return context.config.displayName.name === 'system' ? 1 : 2;
}

/**
 * Runs the slow specs first, so that no core is idle at the end. Jest's own order goes by the
 * times of the last run, which a fresh clone does not have.
 */
module.exports = class extends require('@jest/test-sequencer').default {
  sort(specs) {
    return super.sort(specs).sort((a, b) => rank(a) - rank(b));
  }
};
