import fs from 'node:fs';
import path from 'node:path';

/** Where a shell would find the program. */
export function onPath(name: string): string | undefined {
  return allOnPath(name)[0];
}

/**
 * How another program can run this script for months to come. `process.execPath` often holds
 * Node's version, and goes with the next upgrade; the link to it on PATH stays.
 */
export function lastingCommand(script: string): {
  node: string;
  script: string;
  wslDistro?: string;
} {
  // fnm makes such a folder for each shell.
  const nodes = allOnPath('node').filter((node) => !node.includes('fnm_multishells'));
  const link = nodes.find(
    (node) => node !== process.execPath && fs.realpathSync(node) === process.execPath,
  );
  const wslDistro = process.env.WSL_DISTRO_NAME || undefined;
  return { node: link ?? nodes[0] ?? process.execPath, script, wslDistro };
}

function allOnPath(name: string): string[] {
  const folders = (process.env.PATH ?? '').split(path.delimiter).filter(Boolean);
  return folders.map((folder) => path.resolve(folder, name)).filter(isProgram);
}

function isProgram(file: string): boolean {
  try {
    fs.accessSync(file, fs.constants.X_OK);
    return fs.statSync(file).isFile();
  } catch {
    return false;
  }
}
