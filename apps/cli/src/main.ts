#!/usr/bin/env node
import { reportFault } from './exit-codes';
import { buildProgram } from './program';

// A reader that has left, as in `lettuce proposals list | head`, must not cut a command short.
for (const stream of [process.stdout, process.stderr]) stream.on('error', () => {});

buildProgram()
  .parseAsync()
  .catch((fault: unknown) => (process.exitCode = reportFault(fault)));
