import { hash, randomBytes } from 'node:crypto';

/** Only the hash goes to the worker, so a token is never in Redis or on disk. */
export function newToken(): { token: string; hash: string } {
  const token = `ltk_${randomBytes(32).toString('base64url')}`;
  return { token, hash: hashOf(token) };
}

/** A plain hash is enough for 256 random bits, and comparing hashes leaks nothing by its timing. */
export function hashOf(token: string): string {
  return hash('sha256', token);
}
