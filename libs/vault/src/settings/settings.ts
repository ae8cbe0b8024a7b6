import { hash } from 'node:crypto';
import fs from 'node:fs';
import net from 'node:net';
import os from 'node:os';
import path from 'node:path';
import { realPath } from './paths';
import { StartupFault } from './startup-fault';

export interface Settings {
  /** The vault's folder: absolute, with symlinks resolved. */
  vault: string;
  stateDir: string;
  host: string;
  port: number;
  adminToken?: string;
  redisUrl?: string;
  allowedHosts: string[];
  /** An origin, with no closing slash. It turns OAuth on. */
  publicUrl?: string;
  notifyUrl?: string;
  rateLimit: number;
  commandTimeoutMs: number;
  logLevel: string;
}

export const DEFAULT_PORT = 4747;

const LOG_LEVELS = ['debug', 'info', 'warn', 'error', 'silent'];

/** On the open internet, anyone may try to guess the admin token. */
const MIN_PUBLIC_ADMIN_TOKEN = 20;

/** This machine's names, as they are written in a URL. */
export const LOOPBACK_NAMES = ['localhost', '127.0.0.1', '[::1]'];

type Environment = Record<string, string | undefined>;

/** Reads the settings, or throws a `StartupFault` naming the wrong one. Empty means unset. */
export function readSettings(env: Environment = process.env): Settings {
  const vault = vaultFolder(env.LETTUCE_VAULT);
  return {
    vault,
    stateDir: stateDir(vault, env),
    host: env.LETTUCE_HOST || '127.0.0.1',
    port: wholeNumber(env, 'LETTUCE_PORT', { fallback: DEFAULT_PORT, min: 1, max: 65_535 }),
    adminToken: adminToken(env.LETTUCE_ADMIN_TOKEN),
    redisUrl: redisUrl(env.REDIS_URL),
    allowedHosts: (env.LETTUCE_ALLOWED_HOSTS ?? '').split(/[\s,]+/).filter(Boolean),
    publicUrl: publicUrl(env),
    notifyUrl: notifyUrl(env.LETTUCE_NOTIFY_URL),
    rateLimit: wholeNumber(env, 'LETTUCE_RATE_LIMIT', { fallback: 6000, min: 0, max: 1e9 }),
    commandTimeoutMs: wholeNumber(env, 'LETTUCE_COMMAND_TIMEOUT_MS', {
      fallback: 30_000,
      min: 1,
      max: 3_600_000,
    }),
    logLevel: logLevel(env.LETTUCE_LOG_LEVEL),
  };
}

export function requireRedisUrl(settings: Settings): string {
  if (settings.redisUrl) return settings.redisUrl;
  throw new StartupFault('REDIS_URL is not set. Set it, or use `lettuce serve`, which runs Redis.');
}

/** How this machine reaches a gateway that listens on the address. */
export function localUrl({ host, port }: Pick<Settings, 'host' | 'port'>): string {
  if (host === '0.0.0.0' || host === '::') return `http://127.0.0.1:${port}`;
  return `http://${net.isIPv6(host) ? `[${host}]` : host}:${port}`;
}

/** Where Lettuce keeps this user's state, for all vaults. */
export function userStateFolder(env: Environment = process.env): string {
  const base = env.XDG_STATE_HOME || path.join(env.HOME || os.homedir(), '.local', 'state');
  return path.join(base, 'lettuce');
}

function vaultFolder(given: string | undefined): string {
  if (!given) throw new StartupFault("LETTUCE_VAULT is not set. Set it to the vault's folder.");
  let folder: string;
  try {
    folder = fs.realpathSync.native(given);
  } catch (cause) {
    const { code } = cause as NodeJS.ErrnoException;
    const why = code === 'ENOENT' ? 'does not exist' : `cannot be opened (${code})`;
    throw new StartupFault(`The vault ${given} ${why}. Check the path, or mount its disk.`, {
      cause,
    });
  }
  if (fs.statSync(folder).isDirectory()) return folder;
  throw new StartupFault(`The vault ${given} is not a folder. Give the folder that holds it.`);
}

/** The state folder of the vault that is, or was, at this real path. */
export function stateFolderOf(vault: string, env: Environment): string {
  if (env.LETTUCE_STATE_DIR) return path.resolve(env.LETTUCE_STATE_DIR);
  const digest = hash('sha256', vault).slice(0, 12);
  const name = path.basename(vault).replace(/[^\w-]+/g, '-');
  return path.join(userStateFolder(env), 'vaults', `${name.slice(0, 40)}-${digest}`);
}

function stateDir(vault: string, env: Environment): string {
  const folder = stateFolderOf(vault, env);
  // A leading dot is that of `..`, or of a folder that no agent can read.
  const parts = path.relative(vault, realPath(folder)).split(path.sep);
  if (parts.some((part) => part.startsWith('.'))) return folder;
  throw new StartupFault(
    `The state folder ${folder} is inside the vault, where agents could read the admin token. ` +
      'Move it outside, and set LETTUCE_STATE_DIR to its new place.',
  );
}

function wholeNumber(
  env: Environment,
  name: string,
  { fallback, min, max }: { fallback: number; min: number; max: number },
): number {
  const text = env[name]?.trim();
  if (!text) return fallback;
  if (/^\d+$/.test(text) && Number(text) >= min && Number(text) <= max) return Number(text);
  throw new StartupFault(
    `${name} is ${JSON.stringify(text)}. It must be a whole number from ${min} to ${max}.`,
  );
}

function logLevel(given: string | undefined): string {
  const level = given?.trim().toLowerCase() || 'info';
  if (LOG_LEVELS.includes(level)) return level;
  throw new StartupFault(
    `LETTUCE_LOG_LEVEL is ${JSON.stringify(given)}. It must be one of ${LOG_LEVELS.join(', ')}.`,
  );
}

function notifyUrl(url: string | undefined): string | undefined {
  if (!url) return undefined;
  if (/^https?:\/\//i.test(url) && URL.canParse(url)) return url;
  throw new StartupFault('LETTUCE_NOTIFY_URL must be an http:// or https:// URL.');
}

function adminToken(token: string | undefined): string | undefined {
  if (!token) return undefined;
  if (/^[\x21-\x7e]+$/.test(token)) return token;
  throw new StartupFault(
    'LETTUCE_ADMIN_TOKEN must be printable ASCII without spaces, as it is sent in a header.',
  );
}

function publicUrl({ LETTUCE_PUBLIC_URL, LETTUCE_ADMIN_TOKEN }: Environment): string | undefined {
  const given = LETTUCE_PUBLIC_URL?.trim();
  if (!given) return undefined;
  const url = URL.canParse(given) ? new URL(given) : undefined;
  if (!url || !isHttpsOrLoopback(url) || url.href !== `${url.origin}/`) {
    throw new StartupFault(
      'LETTUCE_PUBLIC_URL must be an https:// address with no path, such as ' +
        'https://notes.example.com. Only a loopback address may use http://.',
    );
  }
  const isGuessable = LETTUCE_ADMIN_TOKEN && LETTUCE_ADMIN_TOKEN.length < MIN_PUBLIC_ADMIN_TOKEN;
  if (!isGuessable || LOOPBACK_NAMES.includes(url.hostname)) return url.origin;
  throw new StartupFault(
    `With LETTUCE_PUBLIC_URL, LETTUCE_ADMIN_TOKEN needs at least ${MIN_PUBLIC_ADMIN_TOKEN} ` +
      'characters. Unset it, and a random one is generated.',
  );
}

export function isHttpsOrLoopback({ protocol, hostname }: URL): boolean {
  return protocol === 'https:' || (protocol === 'http:' && LOOPBACK_NAMES.includes(hostname));
}

function redisUrl(url: string | undefined): string | undefined {
  if (!url) return undefined;
  if (!/^(rediss?|unix):\/\//.test(url) || !URL.canParse(url)) {
    throw new StartupFault(
      'REDIS_URL must be a redis://, rediss:// or unix:// URL. ' +
        'For a socket with a user, write unix:///path/redis.sock?username=NAME&password=SECRET.',
    );
  }
  const { protocol, username, password, pathname, searchParams } = new URL(url);
  try {
    for (const part of [username, password, pathname]) decodeURIComponent(part);
  } catch {
    throw new StartupFault(
      'REDIS_URL has a % that starts no escape. In a password, write it as %25.',
    );
  }
  const databases = [protocol === 'unix:' ? '' : pathname.slice(1), searchParams.get('db') ?? ''];
  if (databases.every((database) => /^\d*$/.test(database))) return url;
  throw new StartupFault(
    'The database in REDIS_URL must be a number. In a password, write / as %2F.',
  );
}
