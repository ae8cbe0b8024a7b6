// A folder can be mounted at several paths. WSL, for one, shows the whole system again under /mnt/wslg.
import path from 'node:path';
import { isWithin } from '#markdown';

export interface Mount {
  device: string;
  /** The folder of the device that is shown. */
  root: string;
  /** Where it is shown. */
  point: string;
}

/** Reads the format of /proc/self/mountinfo. */
export function parseMounts(text: string): Mount[] {
  const unescape = (field = ''): string =>
    field.replace(/\\([0-7]{3})/g, (_all, octal: string) =>
      String.fromCharCode(parseInt(octal, 8)),
    );
  return text
    .trim()
    .split('\n')
    .map((line) => line.split(' '))
    .map(([, , device = '', root, point]) => ({
      device,
      root: unescape(root),
      point: unescape(point),
    }));
}

/** The other paths at which the file, or a part of the folder, is shown. */
export function otherPathsTo(file: string, mounts: Mount[]): string[] {
  const own = mountOf(file, mounts);
  if (!own) return [];
  const onDevice = path.join(own.root, path.relative(own.point, file));
  return mounts
    .filter((mount) => mount !== own && mount.device === own.device)
    .flatMap((mount) => {
      const other = holds(mount.root, onDevice)
        ? path.join(mount.point, path.relative(mount.root, onDevice))
        : holds(onDevice, mount.root) && mount.point;
      // A later mount may cover this one.
      return other && mountOf(other, mounts) === mount ? [other] : [];
    });
}

/** The deepest mount that holds the file, and of those the latest. */
function mountOf(file: string, mounts: Mount[]): Mount | undefined {
  const around = mounts.filter(({ point }) => holds(point, file));
  return around.sort((one, other) => one.point.length - other.point.length).at(-1);
}

function holds(folder: string, file: string): boolean {
  return folder === '/' || isWithin(file, folder);
}
