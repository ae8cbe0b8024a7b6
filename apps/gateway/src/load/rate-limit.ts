import { Injectable } from '@nestjs/common';
import { type Refused, refuse } from '#proposals';
import { GatewayContext } from '../context';

const MINUTE_MS = 60_000;

/** Counts each key's tool calls, in minutes that begin with its first call. */
@Injectable()
export class RateLimit {
  private readonly minutes = new Map<string, { ends: number; calls: number }>();

  constructor(private readonly context: GatewayContext) {}

  count(label: string, now = performance.now()): Refused | undefined {
    const limit = this.context.settings.rateLimit;
    if (limit === 0) return undefined;
    let minute = this.minutes.get(label);
    if (!minute || now >= minute.ends) {
      minute = { ends: now + MINUTE_MS, calls: 0 };
      this.minutes.set(label, minute);
    }
    minute.calls += 1;
    if (minute.calls <= limit) return undefined;
    return refuse(
      'rateLimited',
      `This key has passed the limit of ${limit} calls a minute.`,
      `Try again in ${Math.ceil((minute.ends - now) / 1000)} seconds.`,
    );
  }
}
