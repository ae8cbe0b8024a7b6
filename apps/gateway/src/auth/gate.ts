import { createParamDecorator } from '@nestjs/common';
import type { FastifyRequest } from 'fastify';
import { type Key, type Refused, refuse } from '#proposals';
import type { Vault } from '#vault';
import type { GatewayContext } from '../context';
import { OwnHost } from './own-host';
import { hashOf } from './tokens';

export type Agent = Pick<Key, 'label' | 'mode'>;

const callers = new WeakMap<FastifyRequest, Agent>();

/** The agent whose key came with the request. */
export const Caller = createParamDecorator((_data, context): Agent | undefined =>
  callers.get(context.switchToHttp().getRequest()),
);

/** Decides who may reach a route. Keys are read on every request, so a revocation is instant. */
export class Gate {
  private readonly ownHost: OwnHost;
  private readonly adminHash: string;

  constructor(
    context: GatewayContext,
    private readonly vault: Vault,
  ) {
    this.ownHost = new OwnHost(context.settings);
    this.adminHash = hashOf(context.adminToken);
  }

  admit(request: FastifyRequest): Refused | undefined {
    const { host, origin, authorization = '' } = request.headers;
    const foreign = this.ownHost.check(host, origin);
    // The route that matched, not the URL as it was spelled.
    const role = roleFor(request.routeOptions.url ?? request.url);
    if (foreign || role === 'anyone') return foreign;

    const token = /^Bearer +(\S+) *$/i.exec(authorization)?.[1];
    if (!token) return unauthorized('The request has no Authorization: Bearer header.', role);
    const hash = hashOf(token);
    if (hash === this.adminHash) {
      if (role === 'person') return undefined;
      return refuse('forbidden', 'The admin token is not an agent key.', HOW_TO_GET.agent);
    }
    const key = this.vault.state.keys().find((candidate) => candidate.hash === hash);
    if (!key) return unauthorized('The token is not known: wrong, rotated or revoked.', role);
    if (role === 'person') return refuse('forbidden', 'An agent key cannot use the admin routes.');
    callers.set(request, key);
    return undefined;
  }
}

const HOW_TO_GET = {
  agent: 'The person makes a key with `lettuce keys create LABEL`.',
  person: 'Use the admin token; `lettuce open` signs the page in.',
};

function roleFor(route: string): 'agent' | 'person' | 'anyone' {
  if (route === '/mcp' || route.startsWith('/v1/tools/')) return 'agent';
  return route.startsWith('/v1/admin') ? 'person' : 'anyone';
}

function unauthorized(message: string, role: 'agent' | 'person'): Refused {
  return refuse('unauthorized', message, HOW_TO_GET[role]);
}
