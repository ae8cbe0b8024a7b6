import { Failure, failure, type Problem } from '../exit-codes';

export const REPLACED: Problem = {
  code: 'unusableFile',
  message:
    'The working copy, or a part of it, was deleted, emptied or replaced. Its missing files were ' +
    'fetched again, and no deletion was proposed for them.',
};

export const SUSPENDED: Problem = {
  code: 'forbidden',
  message: 'The key is suspended: the whole vault is hidden from it.',
  hint: '`lettuce keys list` shows its rules, and what is still hidden from it.',
};

export function revoked(label: string): Failure {
  return failure('keyNotFound', `The key "${label}" has been revoked.`);
}

export function inUse(label: string): Failure {
  return failure(
    'unusableFile',
    `Another \`lettuce run\` is using the working copy of the key "${label}".`,
    'End that one first, or give this one another --label.',
  );
}

/** Any fault in keeping the copy in `home`, as the person is told of it. */
export function explainFault(fault: unknown, home: string): Problem {
  if (fault instanceof Failure) return fault.problem;
  const { code, message, syscall } = fault as NodeJS.ErrnoException;
  if (code === 'ENOSPC' || code === 'EDQUOT' || /disk is full/.test(message)) {
    const hint = 'Free some space there, or set XDG_CACHE_HOME to a folder on another disk.';
    return { code: 'storageFailed', message: `The disk that holds ${home} is full.`, hint };
  }
  const isOfDisk = syscall !== undefined || code === 'ERR_SQLITE_ERROR';
  return {
    code: isOfDisk ? 'storageFailed' : 'internal',
    message: `The working copy in ${home} cannot be used: ${message}`,
  };
}
