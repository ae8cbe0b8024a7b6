import { Injectable } from '@nestjs/common';
import {
  type AccessLevel,
  allows,
  callingLevelOf,
  isRefused,
  outcomeOf,
  refuse,
  usableKey,
} from '#proposals';
import { giveWay, Vault } from '#vault';
import { readArguments } from '../arguments/read-arguments';
import type { Agent } from '../auth/auth.guard';
import { Commands } from '../commands/commands';
import { refusalFor } from '../http/faults';
import { Lanes } from '../load/lanes';
import { RateLimit } from '../load/rate-limit';
import { SideThread } from '../load/side-thread';
import { Metrics } from '../metrics/metrics';
import { truncate } from './answer-size';
import { describeVault } from './describe-vault';
import { findLines } from './find-lines';
import { getLinks } from './get-links';
import { listNotes } from './list-notes';
import { listTags } from './list-tags';
import { lockNote, unlockNote } from './locking';
import {
  listMoreProposals,
  listMyProposals,
  readProposal,
  reconcileMyProposals,
  withdrawProposal,
} from './own-proposals';
import { readAttachment } from './read-attachment';
import { readNote, readNotes } from './read-note';
import { searchNotes } from './search-notes';
import { PageArguments } from './shared-arguments';
import type { Tool } from './tool';
import { WRITING_TOOLS } from './writing';

export const TOOLS: readonly Tool[] = [
  describeVault,
  readNote,
  readNotes,
  readAttachment,
  listNotes,
  searchNotes,
  findLines,
  listTags,
  getLinks,
  ...WRITING_TOOLS,
  listMyProposals,
  listMoreProposals,
  readProposal,
  withdrawProposal,
  reconcileMyProposals,
  lockNote,
  unlockNote,
];

/** The share of an answer that a list's items may take. The rest is for its cursor and hint. */
const ITEMS_SHARE = 0.8;

export function toolsFor(level: AccessLevel): Tool[] {
  return TOOLS.filter(({ needs }) => allows(level, needs));
}

/** A tool call, whether it came over MCP or HTTP. */
@Injectable()
export class ToolCalls {
  private readonly lanes = new Lanes();

  constructor(
    private readonly vault: Vault,
    private readonly commands: Commands,
    private readonly rateLimit: RateLimit,
    private readonly sideThread: SideThread,
    private readonly metrics: Metrics,
  ) {}

  /** Gives the tool's result, or a `Refused`, in at most `maxBytes` of JSON besides an image. */
  async call(agent: Agent, name: string, sent: unknown, maxBytes: number): Promise<object> {
    const stopTimer = this.metrics.toolCalls.startTimer();
    const tool = TOOLS.find((candidate) => candidate.name === name);
    const { label } = agent.principal;
    const run = (known: Tool): Promise<object> => {
      const start = (): Promise<object> => this.run(known, agent, sent, maxBytes).catch(refusalFor);
      return known.needs === 'read' ? this.inTurn(label, start) : start();
    };
    const result =
      this.rateLimit.count(label) ?? (tool ? await run(tool) : unknownTool(name, agent));
    stopTimer({ tool: tool?.name ?? 'unknown', outcome: outcomeOf(result) });
    return 'data' in result ? result : truncate(result, maxBytes);
  }

  /** A key has one read at a time, and gives way to the other keys after each. */
  private inTurn(label: string, read: () => Promise<object>): Promise<object> {
    let pause: Promise<void> | undefined;
    const answer = this.lanes.run(label, () => {
      const [start, result] = [performance.now(), read()];
      pause = giveWay(start);
      return result;
    });
    void this.lanes.run(label, () => pause);
    return answer;
  }

  private async run(
    tool: Tool,
    { principal, origin }: Agent,
    sent: unknown,
    maxBytes: number,
  ): Promise<object> {
    const vault = this.vault.as(principal);
    const key = this.vault.absence() ?? usableKey(principal, vault);
    if (isRefused(key)) return key;
    if (!allows(callingLevelOf(key), tool.needs)) {
      return refuse(
        'forbidden',
        `${tool.name} needs a ${tool.needs} key, and this is a ${key.mode} key.`,
      );
    }
    const args = readArguments(tool.Arguments, sent);
    if (isRefused(args)) return args;
    if (args instanceof PageArguments) Object.assign(args, { maxBytes: maxBytes * ITEMS_SHARE });
    const { commands, sideThread } = this;
    return tool.run(args, { principal, origin, vault, commands, sideThread, maxBytes });
  }
}

function unknownTool(name: string, { access }: Agent): object {
  const names = toolsFor(access.mostWithin('')).map((tool) => tool.name);
  const message = `There is no tool ${JSON.stringify(name.slice(0, 100))}.`;
  return refuse('routeNotFound', message, `The tools are: ${names.join(', ')}.`);
}
