import fs from 'node:fs';
import { attempt } from '../attempt';
import { stampOf } from './records';

/**
 * The identities of the files that the programs working in a folder have open for writing. Only
 * Linux tells, so elsewhere there are none.
 */
export function filesOpenIn(folder: string): Set<string> {
  const identities = new Set<string>();
  // A process may end at any moment, or be another user's.
  for (const pid of attempt(() => fs.readdirSync('/proc')) ?? []) {
    if (!`${attempt(() => fs.readlinkSync(`/proc/${pid}/cwd`))}/`.startsWith(`${folder}/`))
      continue;
    for (const descriptor of attempt(() => fs.readdirSync(`/proc/${pid}/fd`)) ?? []) {
      const link = `/proc/${pid}/fd/${descriptor}`;
      attempt(() => {
        const isWritable = fs.lstatSync(link).mode & fs.constants.S_IWUSR;
        if (isWritable) identities.add(stampOf(fs.statSync(link)).identity);
      });
    }
  }
  return identities;
}
