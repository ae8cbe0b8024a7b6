import { Injectable } from '@nestjs/common';
import { isRefused, refuse } from '#proposals';
import { Vault } from '#vault';
import { readArguments } from '../arguments/read-arguments';
import type { Agent } from '../auth/gate';
import { RateLimit } from '../auth/rate-limit';
import { Commands } from '../commands/commands';
import { refusalFor } from '../http/faults';
import { mayUse, TOOLS } from './tools';

/** A tool call, whether it came over MCP or HTTP. */
@Injectable()
export class ToolCalls {
  constructor(
    private readonly vault: Vault,
    private readonly commands: Commands,
    private readonly rateLimit: RateLimit,
  ) {}

  /** Gives the tool's result, or a `Refused`. */
  async call(agent: Agent, name: string, sent: unknown): Promise<object> {
    const { vault, commands } = this;
    const limited = this.rateLimit.count(agent.label, performance.now());
    if (limited) return limited;

    const tool = TOOLS.find((candidate) => candidate.name === name);
    if (!tool) {
      const names = TOOLS.filter((other) => mayUse(agent.mode, other)).map((other) => other.name);
      const message = `There is no tool ${JSON.stringify(name.slice(0, 100))}.`;
      return refuse('routeNotFound', message, `The tools are: ${names.join(', ')}.`);
    }
    if (!mayUse(agent.mode, tool)) {
      return refuse(
        'forbidden',
        `${name} needs a ${tool.needs} key, and this is a ${agent.mode} key.`,
      );
    }
    const args = readArguments(tool.Arguments, sent);
    if (isRefused(args)) return args;
    try {
      return vault.absence() ?? (await tool.run(args, { agent, vault, commands }));
    } catch (fault) {
      return refusalFor(fault);
    }
  }
}
