import { Injectable, type OnModuleInit } from '@nestjs/common';
import { HttpAdapterHost } from '@nestjs/core';
import type { FastifyAdapter } from '@nestjs/platform-fastify';
import type { FastifyInstance, FastifyReply, FastifyRequest } from 'fastify';
import { Provider } from 'oidc-provider';
import { declareRoles } from '../auth/auth.guard';
import { PublicAddress, RESOURCE_METADATA, SCOPE } from '../auth/public-address';
import { CallerLimit } from '../load/caller-limit';
import { ROUTES, TOO_MANY } from './provider';

/** Registrations and requests for consent, which are all that a stranger can have stored. */
const SIGN_INS_PER_MINUTE = 60;

/** The OAuth routes that anyone may call. No other route of the library can be reached. */
@Injectable()
export class OAuthRoutes implements OnModuleInit {
  private readonly signInLimit = new CallerLimit(SIGN_INS_PER_MINUTE);

  constructor(
    private readonly host: HttpAdapterHost<FastifyAdapter>,
    private readonly address: PublicAddress,
    private readonly provider: Provider,
  ) {}

  onModuleInit(): void {
    void this.host.httpAdapter.getInstance<FastifyInstance>().register((scope, _options, done) => {
      this.addRoutes(scope);
      done();
    });
  }

  private addRoutes(scope: FastifyInstance): void {
    declareRoles(scope, /^/);
    // The library reads each body itself, up to a limit of its own.
    scope.removeAllContentTypeParsers();
    scope.addContentTypeParser('*', (_request, _body, done) => done(null));

    const resourceMetadata = (): object => ({
      resource: this.address.resource,
      resource_name: 'Lettuce',
      authorization_servers: [this.address.url],
      scopes_supported: [SCOPE],
      bearer_methods_supported: ['header'],
    });
    scope.get(RESOURCE_METADATA, resourceMetadata);
    scope.get(`${RESOURCE_METADATA}/mcp`, resourceMetadata);

    const handle = this.provider.callback();
    const { host, protocol } = new URL(this.address.url);
    const toLibrary = (request: FastifyRequest, reply: FastifyReply): Promise<void> => {
      // The library builds its addresses from these, and a caller could have sent any.
      request.raw.headers['x-forwarded-host'] = host;
      request.raw.headers['x-forwarded-proto'] = protocol.slice(0, -1);
      for (const [name, value] of Object.entries(reply.getHeaders())) {
        if (value !== undefined) reply.raw.setHeader(name, value);
      }
      return handle(request.raw, reply.hijack().raw);
    };
    const limited = { onRequest: this.limitSignIns.bind(this) };
    scope.get('/.well-known/oauth-authorization-server', toLibrary);
    scope.post(ROUTES.registration, limited, toLibrary);
    scope.get(ROUTES.authorization, limited, toLibrary);
    // Coming back without an answer stores a new request for consent.
    scope.get(`${ROUTES.authorization}/:id`, limited, toLibrary);
    scope.post(ROUTES.token, toLibrary);
    scope.post(ROUTES.revocation, toLibrary);
  }

  private limitSignIns(request: FastifyRequest, reply: FastifyReply, proceed: () => void): void {
    const seconds = this.signInLimit.count(request);
    if (seconds === undefined) return proceed();
    // As text, since the server would take an object with an `error` for one of its own refusals.
    const body = JSON.stringify(TOO_MANY);
    void reply.code(429).header('retry-after', seconds).type('application/json').send(body);
  }
}
