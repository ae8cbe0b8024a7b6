const vm = require('node:vm');
const { TestEnvironment } = require('jest-environment-node');

/** Those that hot code names. `Date` is left out, since fake timers replace it. */
const BUILT_INS = `Array BigInt Boolean Buffer Error Float64Array Int32Array JSON Map Math Number
  Object Promise Reflect RegExp Set String Symbol Uint8Array Uint16Array Uint32Array WeakMap`;

/**
 * Jest runs a spec in a vm context, where each use of a global is a slow call into Node. Declared
 * as constants of the context, the built-ins are as fast as they are outside it.
 */
module.exports = class extends TestEnvironment {
  async setup() {
    await super.setup();
    vm.runInContext(`const { ${BUILT_INS.split(/\s+/)} } = globalThis;`, this.context);
  }
};
