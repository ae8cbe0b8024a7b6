import type { FastifyRequest } from 'fastify';

const MINUTE_MS = 60_000;
/** Further addresses in the same minute share one count. */
const MAX_ADDRESSES = 10_000;
const MAX_ADDRESS_LENGTH = 45;

/** Counts the requests of callers who have no key, by their network address and by the minute. */
export class CallerLimit {
  private readonly counts = new Map<string, number>();
  private minuteEnds = 0;

  constructor(private readonly perMinute: number) {}

  /** Past the limit, gives the seconds until the caller may try again. */
  count(request: Pick<FastifyRequest, 'headers' | 'ip'>): number | undefined {
    const now = performance.now();
    if (now >= this.minuteEnds) {
      this.counts.clear();
      this.minuteEnds = now + MINUTE_MS;
    }
    const address = addressOf(request);
    const caller = this.counts.has(address) || this.counts.size < MAX_ADDRESSES ? address : '';
    const count = (this.counts.get(caller) ?? 0) + 1;
    this.counts.set(caller, count);
    return count > this.perMinute ? Math.ceil((this.minuteEnds - now) / 1000) : undefined;
  }
}

/** The proxy in front adds the last entry of X-Forwarded-For. A caller can invent the others. */
function addressOf({ headers, ip }: Pick<FastifyRequest, 'headers' | 'ip'>): string {
  const forwarded = headers['x-forwarded-for']?.toString().split(',').at(-1);
  return forwarded?.trim().slice(0, MAX_ADDRESS_LENGTH) ?? ip;
}
