import fs from 'node:fs';
import { unescape } from 'node:querystring';
import { type Announcement, foldLabel, type ProposalSummary } from '#proposals';
import { log, logFault } from '#service';
import { realDisk } from './disk/disk';

interface NotifierOptions {
  pending: () => readonly Pick<ProposalSummary, 'agentLabel'>[];
  pageUrl: string;
  /** Where messages are posted. Without it, arrivals are only logged. */
  notifyUrl?: string;
  /** An empty file that is there while a message is owed, so that a restart still sends it. */
  dueFile: string;
}

const TIMING = {
  /** A burst ends after this long without an arrival, or else `maxBurstMs` after it began. */
  quietMs: 3000,
  maxBurstMs: 8000,
  betweenPostsMs: 60_000,
  answerWithinMs: 5000,
};
const MAX_AGENTS = 10;

/**
 * Tells the person that proposals wait. It is in the worker because only one worker is at work,
 * however many gateways there are. It runs on timers, so no command waits for it.
 */
export class Notifier {
  private burst?: { quiet: NodeJS.Timeout; longest: NodeJS.Timeout };
  private isPostDue = false;
  /** True from a post until `betweenPostsMs` after it. */
  private isTooSoon = false;
  private failure?: string;

  constructor(
    private readonly options: NotifierOptions,
    private readonly timing = TIMING,
  ) {
    if (fs.existsSync(options.dueFile)) this.extendBurst();
  }

  /** Takes one command's announcements. An amend or a re-issue only replaces, so it is no news. */
  hear(announcements: Announcement[]): void {
    const countOf = (type: Announcement['type']): number =>
      announcements.filter((each) => each.type === type).length;
    if (countOf('proposalFiled') > countOf('proposalResolved')) this.extendBurst();
  }

  /** For `status`. It never names the address, which for ntfy is the secret. */
  problems(): string[] {
    if (this.failure !== undefined && this.pending().length === 0) this.failure = undefined;
    if (this.failure === undefined) return [];
    return [`The last notification to LETTUCE_NOTIFY_URL failed: ${this.failure}.`];
  }

  private extendBurst(): void {
    const isNew = !this.burst;
    this.burst ??= {
      quiet: setTimeout(() => this.endBurst(), this.timing.quietMs).unref(),
      longest: setTimeout(() => this.endBurst(), this.timing.maxBurstMs).unref(),
    };
    this.burst.quiet.refresh();
    if (isNew) this.storeWhetherDue();
  }

  private endBurst(): void {
    clearTimeout(this.burst?.quiet);
    clearTimeout(this.burst?.longest);
    this.burst = undefined;
    // No agent is named, since the log outlives the proposals.
    const { length } = this.pending();
    if (length > 0) log.info(`${waiting(length)} for review at ${this.options.pageUrl}`);
    this.isPostDue = true;
    void this.postIfDue();
  }

  /** A post that fails stays due, so it is tried again for as long as something waits. */
  private async postIfDue(): Promise<void> {
    const { notifyUrl, pageUrl } = this.options;
    if (!notifyUrl || !this.isPostDue || this.isTooSoon) return;
    this.isPostDue = false;
    const pending = this.pending();
    if (pending.length === 0) {
      this.failure = undefined;
      return this.storeWhetherDue();
    }

    this.isTooSoon = true;
    const message = `${waiting(pending.length)} for review, from ${agentsOf(pending)}.\n${pageUrl}`;
    this.failure = await post(notifyUrl, message, pageUrl, this.timing.answerWithinMs);
    for (const problem of this.problems()) log.warn(problem);
    if (this.failure !== undefined) this.isPostDue = true;
    this.storeWhetherDue();
    setTimeout(() => {
      this.isTooSoon = false;
      void this.postIfDue();
    }, this.timing.betweenPostsMs).unref();
  }

  private storeWhetherDue(): void {
    const { notifyUrl, dueFile } = this.options;
    try {
      if (notifyUrl && (this.burst || this.isPostDue)) realDisk.write(dueFile, '');
      else realDisk.remove(dueFile);
    } catch (fault) {
      logFault('A restart may lose or repeat a notification', fault);
    }
  }

  /** A fault in reading the folder must not end the worker. Commands report such a fault. */
  private pending(): ReturnType<NotifierOptions['pending']> {
    try {
      return this.options.pending();
    } catch {
      return [];
    }
  }
}

function waiting(count: number): string {
  return count === 1 ? '1 proposal is waiting' : `${count} proposals are waiting`;
}

function agentsOf(pending: readonly { agentLabel: string }[]): string {
  const labels = new Map(pending.map(({ agentLabel }) => [foldLabel(agentLabel), agentLabel]));
  const named = [...labels.values()].slice(0, MAX_AGENTS).join(', ');
  return labels.size > MAX_AGENTS ? `${named} and ${labels.size - MAX_AGENTS} more` : named;
}

/** Resolves to why the message was not taken, if it was not. */
async function post(
  address: string,
  body: string,
  pageUrl: string,
  timeoutMs: number,
): Promise<string | undefined> {
  const url = new URL(address);
  const headers = new Headers({
    'content-type': 'text/plain; charset=utf-8',
    title: 'Lettuce',
    // ntfy opens this address when the message is tapped.
    click: pageUrl,
  });
  // `fetch` refuses an address that holds a user and password.
  if (url.username || url.password) {
    const credentials = Buffer.from(unescape(`${url.username}:${url.password}`));
    headers.set('authorization', `Basic ${credentials.toString('base64')}`);
    url.username = url.password = '';
  }
  const signal = AbortSignal.timeout(timeoutMs);
  try {
    const answer = await fetch(url, { method: 'POST', headers, body, signal, redirect: 'manual' });
    await answer.body?.cancel();
    return answer.ok ? undefined : `the receiver answered ${answer.status}`;
  } catch (fault) {
    if (signal.aborted) return 'the receiver did not answer in time';
    const { code } = ((fault as Error).cause ?? {}) as NodeJS.ErrnoException;
    return `the receiver could not be reached${code ? ` (${code})` : ''}`;
  }
}
