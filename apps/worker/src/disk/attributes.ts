import fs from 'node:fs';
import { getAttrSync, listAttrsSync, removeAttrSync, setAttrSync } from 'fs-native-extensions';
import { errorCode, READ_FLAGS, unlessMissing } from '#vault';
import { StorageFault } from './storage-fault';

/** What a file or folder has besides its name and content. */
export interface Attributes {
  mode: number;
  /** Missing in a log of format 3 or older. */
  owner?: { uid: number; gid: number };
  /** Extended attributes, in base64. On Linux an ACL is one of them. */
  extended?: Record<string, string>;
}

export function withOpen<Result>(
  file: string,
  flags: string | number,
  use: (descriptor: number) => Result,
): Result {
  const descriptor = fs.openSync(file, flags, 0o600);
  try {
    return use(descriptor);
  } finally {
    fs.closeSync(descriptor);
  }
}

/** Undefined if the file is gone. */
export function attributesAt(file: string): Attributes | undefined {
  return unlessMissing(() => withOpen(file, READ_FLAGS, attributesOf));
}

export function attributesOf(descriptor: number): Attributes {
  const { mode, uid, gid } = fs.fstatSync(descriptor);
  return { mode: mode & 0o7777, owner: { uid, gid }, extended: extendedOf(descriptor) };
}

/** Changes only what differs. The mode comes last, since an owner or an ACL can change it. */
export function setAttributes(descriptor: number, { mode, owner, extended }: Attributes): void {
  if (owner) setOwner(descriptor, owner);
  if (extended) setExtended(descriptor, extended);
  if ((fs.fstatSync(descriptor).mode & 0o7777) !== mode) fs.fchmodSync(descriptor, mode);
}

/**
 * A rollback has to make a folder again whatever happens. So one whose owner cannot be kept becomes
 * the worker's, and one whose group or ACL cannot be kept stays private.
 */
export function setFolderAttributes(descriptor: number, like: Attributes): void {
  const owner = like.owner && { ...like.owner, uid: fs.fstatSync(descriptor).uid };
  for (const attributes of [like, { ...like, owner }]) {
    try {
      return setAttributes(descriptor, attributes);
    } catch (fault) {
      if (!(fault instanceof StorageFault)) throw fault;
    }
  }
}

/** Node sets times to the microsecond, so only a time that was set here can be copied exactly. */
export function setModified(descriptor: number, mtimeNs: bigint): void {
  // The half keeps a rounding error from reaching the microsecond below.
  const seconds = (Number(mtimeNs / 1000n) + 0.5) / 1e6;
  fs.futimesSync(descriptor, seconds, seconds);
}

/** False for a file without any write bit too, although root could write it. */
export function isWritable(file: string): boolean {
  try {
    fs.accessSync(file, fs.constants.W_OK);
    return (fs.statSync(file).mode & 0o222) !== 0;
  } catch {
    return false;
  }
}

function extendedOf(descriptor: number): Record<string, string> {
  try {
    const names = listAttrsSync(descriptor);
    return Object.fromEntries(
      names.map((name) => [name, getAttrSync(descriptor, name)?.toString('base64') ?? '']),
    );
  } catch (fault) {
    if (errorCode(fault) === 'ENOTSUP') return {};
    throw fault;
  }
}

function setExtended(descriptor: number, wanted: Record<string, string>): void {
  const own = extendedOf(descriptor);
  for (const name of Object.keys({ ...own, ...wanted })) {
    const value = wanted[name];
    try {
      if (value === undefined) removeAttrSync(descriptor, name);
      else if (value !== own[name]) setAttrSync(descriptor, name, Buffer.from(value, 'base64'));
    } catch (cause) {
      const why = `the extended attribute ${name} cannot be kept (${errorCode(cause)})`;
      throw new StorageFault(why, { cause });
    }
  }
}

function setOwner(descriptor: number, { uid, gid }: { uid: number; gid: number }): void {
  const own = fs.fstatSync(descriptor);
  try {
    if (own.uid !== uid || own.gid !== gid) fs.fchownSync(descriptor, uid, gid);
  } catch (cause) {
    if (errorCode(cause) !== 'EPERM') throw cause;
    const why = `the note belongs to user ${uid}, group ${gid}, and Lettuce may not keep it so`;
    throw new StorageFault(why, { cause });
  }
}
