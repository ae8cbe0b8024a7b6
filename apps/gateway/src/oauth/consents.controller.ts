import { Body, Get, Param, Post, Res } from '@nestjs/common';
import type { FastifyReply } from 'fastify';
import { errors, type InteractionResults, Provider } from 'oidc-provider';
import {
  type ConsentAnswer,
  type ConsentRequest,
  isRefused,
  type NewGrant,
  type OAuthClient,
  type Refused,
  refuse,
  THE_PERSON,
} from '#proposals';
import { LOOPBACK_NAMES } from '#vault/settings';
import { AdminController, AdminEndpoint } from '../admin/endpoint';
import { NewKeyBody } from '../admin/keys.controller';
import { Flag, Text } from '../arguments/fields';
import { PublicAddress } from '../auth/public-address';
import { newToken } from '../auth/tokens';
import { Commands } from '../commands/commands';
import { GatewayContext } from '../context';
import { NoArguments } from '../tools/shared-arguments';
import { deriveSecret, LIFETIMES } from './provider';
import { SignIns } from './sign-ins';
import { Storage } from './storage';

const NOT_FOUND = refuse(
  'consentNotFound',
  'This request has expired, has been answered, or was started in another browser.',
  'Start connecting again in the client.',
);

class ConsentId {
  @Text("The id in the consent screen's address.", { max: 100 })
  id!: string;
}

class AllowBody extends NewKeyBody {
  @Flag('Use the key that has this label, as it is, instead of making one.')
  existing?: boolean;
}

/** A request for consent, with the grant that allowing it would make. */
interface ConsentDetails {
  client: OAuthClient;
  grant: NewGrant;
  isLoopback: boolean;
}

@AdminController('OAuth', 'consents')
export class ConsentsController {
  constructor(
    private readonly context: GatewayContext,
    private readonly address: PublicAddress,
    private readonly provider: Provider,
    private readonly storage: Storage,
    private readonly signIns: SignIns,
    private readonly commands: Commands,
  ) {}

  @Get(':id')
  @AdminEndpoint('Show who asks for access', 'clientName, redirectHost, isLoopback, allowedAs')
  async show(
    @Param() { id }: ConsentId,
    @Res({ passthrough: true }) reply: FastifyReply,
  ): Promise<ConsentRequest | Refused> {
    const details = await this.find(id, reply);
    if (!details) return NOT_FOUND;
    const { client, grant, isLoopback } = details;
    await this.signIns.protect('Interaction', id);
    await this.signIns.protect('Client', client.id);
    const allowedAs = this.storage.grant(grant.id)?.key.label;
    return {
      clientName: grant.clientName,
      redirectHost: grant.redirectHost,
      isLoopback,
      allowedAs,
    };
  }

  @Post(':id/allow')
  @AdminEndpoint('Let the client act as a new or an existing key', 'returnTo')
  async allow(
    @Param() { id }: ConsentId,
    @Body() { label, mode, rules, existing, takeOver }: AllowBody,
    @Res({ passthrough: true }) reply: FastifyReply,
  ): Promise<ConsentAnswer | Refused> {
    if (existing && (mode || rules)) {
      return refuse('invalidArguments', 'An existing key keeps its mode and rules.');
    }
    const details = await this.find(id, reply);
    if (!details) return NOT_FOUND;
    const { client, grant } = details;
    // Nobody is told a new key's static token. Rotating the key gives it one.
    const create = existing
      ? undefined
      : { mode: mode ?? 'propose', rules, takeOver, hash: newToken().hash };
    const key =
      this.storage.grant(grant.id)?.key ??
      (await this.commands.send(THE_PERSON, { type: 'addGrant', label, create, client, grant }));
    if (isRefused(key)) return key;
    const result = { login: { accountId: key.label }, consent: { grantId: grant.id } };
    return this.finish(result, reply);
  }

  @Post(':id/deny')
  @AdminEndpoint('Deny the client access', 'returnTo')
  async deny(
    @Param() { id }: ConsentId,
    @Body() _body: NoArguments,
    @Res({ passthrough: true }) reply: FastifyReply,
  ): Promise<ConsentAnswer | Refused> {
    if (!(await this.find(id, reply))) return NOT_FOUND;
    return this.finish({ error: 'access_denied' }, reply);
  }

  /**
   * Finds a request only in the browser that made it, by the library's cookie. Otherwise a stranger
   * could send the person the link to their own request, and collect the code.
   */
  private async find(id: string, reply: FastifyReply): Promise<ConsentDetails | undefined> {
    const interaction = await this.provider
      .interactionDetails(reply.request.raw, reply.raw)
      .catch((fault) => {
        if (!(fault instanceof errors.SessionNotFound)) throw fault;
      });
    if (!interaction || interaction.uid !== id) return undefined;
    const clientId = String(interaction.params.client_id);
    const metadata = await this.storage.findClient(clientId);
    if (!metadata) return undefined;
    const redirect = new URL(String(interaction.params.redirect_uri));
    const grant = {
      // One request makes one grant, however often Allow is sent.
      id: deriveSecret(this.context, `grant ${id}`),
      clientId,
      clientName: metadata.client_name,
      redirectHost: redirect.host,
      resource: this.address.resource,
      expiresAt: new Date((interaction.exp + LIFETIMES.AuthorizationCode) * 1000).toISOString(),
    };
    const isLoopback = LOOPBACK_NAMES.includes(redirect.hostname);
    return { client: { id: clientId, metadata }, grant, isLoopback };
  }

  private async finish(result: InteractionResults, reply: FastifyReply): Promise<ConsentAnswer> {
    return {
      returnTo: await this.provider.interactionResult(reply.request.raw, reply.raw, result),
    };
  }
}
