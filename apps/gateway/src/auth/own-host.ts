import { type Refused, refuse } from '#proposals';
import { LOOPBACK_NAMES, type Settings } from '#vault/settings';

const AUTHORITY = /^(\[[0-9a-f:.]+\]|[^:/@\s]+)(:\d+)?$/;

/** Keeps web pages out: one that rebinds its name to this machine, or calls from its own origin. */
export class OwnHost {
  private readonly allowed: Set<string>;
  private readonly named: Set<string>;

  constructor({ host, allowedHosts, publicUrl }: Settings) {
    const bound = ['0.0.0.0', '::'].includes(host) ? [] : [host.includes(':') ? `[${host}]` : host];
    this.named = new Set(allowedHosts.map((name) => name.toLowerCase()));
    if (publicUrl) this.named.add(new URL(publicUrl).host);
    this.allowed = new Set([
      ...LOOPBACK_NAMES,
      ...bound.map((name) => name.toLowerCase()),
      ...this.named,
    ]);
  }

  check(hostHeader = '', origin?: string): Refused | undefined {
    const host = hostHeader.toLowerCase();
    const [, name = '', port = ''] = AUTHORITY.exec(host) ?? [];
    if (!this.allowed.has(name) && !this.allowed.has(host)) {
      return refuse(
        'forbidden',
        `The Host ${JSON.stringify(hostHeader)} is not allowed.`,
        'If it is a name of this server, add it to LETTUCE_ALLOWED_HOSTS.',
      );
    }
    if (origin === undefined) return undefined;
    const from = /^https?:\/\/(.+)$/.exec(origin.toLowerCase())?.[1] ?? '';
    const isAlias =
      LOOPBACK_NAMES.includes(name) && LOOPBACK_NAMES.some((alias) => from === alias + port);
    // A proxy may have replaced the Host that the browser used.
    if (from === host || isAlias || this.named.has(from)) return undefined;
    return refuse('forbidden', `The Origin ${JSON.stringify(origin)} is not this server's own.`);
  }
}
