import type { KeyMode } from './answers';
import type { Schedule } from './schedule';

export interface Key {
  label: string;
  mode: KeyMode;
  /** SHA-256 of the token, in hexadecimal. */
  hash: string;
  createdAt: string;
  schedule?: Schedule;
}

export const KEY_MODES: readonly KeyMode[] = ['read', 'propose', 'write'];

export function allows(mode: KeyMode, needed: KeyMode): boolean {
  return KEY_MODES.indexOf(mode) >= KEY_MODES.indexOf(needed);
}

export const LABEL = /^[A-Za-z0-9][A-Za-z0-9 ._-]{0,63}$/;

export function foldLabel(label: string): string {
  return label.toLowerCase();
}

export function sameLabel(a: string, b: string): boolean {
  return foldLabel(a) === foldLabel(b);
}
