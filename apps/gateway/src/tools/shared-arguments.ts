import { LIMITS } from '#proposals';
import { Text, Integer } from '../arguments/fields';

export const PATH_LENGTH = { max: LIMITS.pathBytes, unit: 'bytes' } as const;

export function NotePath(
  description = 'Relative to the vault; ".md" may be left out.',
): PropertyDecorator {
  return Text(description, PATH_LENGTH);
}

export function LockSeconds(): PropertyDecorator {
  const description = `How long to hold it; ${LIMITS.defaultLockSeconds} if left out.`;
  return Integer(description, 1, LIMITS.lockSeconds);
}

export class NoArguments {}

export class NoteArguments {
  @NotePath()
  path!: string;
}

export class LockArguments extends NoteArguments {
  @LockSeconds()
  ttlSeconds?: number;
}

export class PageArguments {
  @Integer('The most items to give.', 1, 1000)
  limit?: number;

  @Text('The nextCursor of the page before.', { optional: true })
  cursor?: string;
}
