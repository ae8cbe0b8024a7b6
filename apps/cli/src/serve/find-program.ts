// Finds a program that Lettuce needs, and gets it if the machine has none.
import { spawnSync } from 'node:child_process';
import path from 'node:path';
import { onPath, userCacheFolder } from '#vault/settings';
import { confirm } from '../terminal/questions';

export interface Program {
  /** Its name in a sentence. */
  title: string;
  /** The commands that will do. A private copy is the first of them. */
  commands: [string, ...string[]];
  /** Its package in each manager that has one. */
  packages: { conda: string; apt: string; brew?: string };
}

/** The program's path. It says what it gets, and asks before it installs outside its own cache. */
export async function findProgram(program: Program): Promise<string | undefined> {
  return (
    installed(program) ??
    fromConda(program) ??
    (await fromHomebrew(program)) ??
    (await fromApt(program))
  );
}

function installed(program: Program): string | undefined {
  const copy = path.join(privateFolder(program), 'bin', program.commands[0]);
  return [...program.commands.map(onPath), copy].find(
    (file) => file && spawnSync(file, ['--version']).status === 0,
  );
}

function privateFolder({ title }: Program): string {
  return path.join(userCacheFolder(), title.toLowerCase());
}

function fromConda(program: Program): string | undefined {
  // A shell's `micromamba` and `conda` are often functions; these variables name the programs.
  const { MAMBA_EXE, CONDA_EXE } = process.env;
  const conda = onPath('micromamba') ?? MAMBA_EXE ?? onPath('conda') ?? CONDA_EXE;
  if (!conda) return undefined;
  const { title, packages } = program;
  const folder = privateFolder(program);
  console.error(`No ${title} was found. Getting a private copy from conda-forge into ${folder}.`);
  const channel = ['--override-channels', '-c', 'conda-forge'];
  run(conda, 'create', '-y', '-q', '-p', folder, ...channel, packages.conda);
  return installed(program);
}

async function fromHomebrew(program: Program): Promise<string | undefined> {
  const { title, packages } = program;
  if (!packages.brew || !onPath('brew')) return undefined;
  const question = `No ${title} was found. Install ${packages.brew} with Homebrew?`;
  if (!(process.stdin.isTTY && (await confirm(question)))) return undefined;
  run('brew', 'install', packages.brew);
  return installed(program);
}

async function fromApt(program: Program): Promise<string | undefined> {
  if (!onPath('apt-get')) return undefined;
  const { title, packages } = program;
  const root = process.getuid?.() === 0;
  const question = `No ${title} was found. Install ${packages.apt} with apt?`;
  if (!(process.stdin.isTTY ? await confirm(question) : root)) return undefined;
  console.error(`Installing ${packages.apt} with apt.`);
  const apt = (...args: string[]): void =>
    root ? run('apt-get', ...args) : run('sudo', 'apt-get', ...args);
  apt('update', '-qq');
  apt('install', '-y', '-qq', packages.apt);
  return installed(program);
}

/** Input from a pipe is meant for the command that Lettuce goes on to run. */
function run(program: string, ...args: string[]): void {
  spawnSync(program, args, { stdio: [process.stdin.isTTY ? 'inherit' : 'ignore', 2, 2] });
}
