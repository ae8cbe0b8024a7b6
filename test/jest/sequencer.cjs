/** The specs that take about 20 seconds or more, whether they work or wait. */
const SLOW = [
  /test\/(web\/|access-property|gateway\/small-heap|cli\/serve)/,
  /test\/faults\/(crashes|disk-faults|editors|many-files)/,
  /test\/crashes\/(chaos|load|outages|schedules)/,
  /indexing\/(local-indexer|replaced-text)/,
];

const isSlow = ({ path }) => SLOW.some((pattern) => pattern.test(path));

/**
 * Starts the slow specs first, so that no core is idle at the end. Jest's own order goes by the
 * times of the last run, which a fresh clone does not have.
 */
module.exports = class extends require('@jest/test-sequencer').default {
  sort(specs) {
    return super.sort(specs).sort((a, b) => isSlow(b) - isSlow(a));
  }
};
