import { FastifyAdapter } from '@nestjs/platform-fastify';
import type { FastifyReply, FastifyRequest } from 'fastify';
import { isRefused, LIMITS, type Refused, refuse } from '#proposals';
import type { Gate } from '../auth/gate';
import { RefusalError, refusalFor, refuseUnreadable, routeNotFound, sendRefusal } from './faults';
import { parseBody } from './json';
import { HTTP_STATUS } from './statuses';

const POLICY =
  "default-src 'none'; script-src 'self'; img-src 'self' data:; connect-src 'self'; " +
  "worker-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'; " +
  "style-src 'self'";
/** Swagger UI styles its elements inline. It shows no text from the vault. */
const REFERENCE_POLICY = `${POLICY} 'unsafe-inline'`;

/** Fastify, set up so that a handler may simply return a `Refused`. */
export function createServer(gate: Gate): FastifyAdapter {
  const adapter = new FastifyAdapter({
    bodyLimit: LIMITS.requestBytes,
    return503OnClosing: false,
    // So that the gate answers a missing Host, and the arguments' rules a long id or label.
    http: { requireHostHeader: false },
    routerOptions: { maxParamLength: 16_384 },
    clientErrorHandler: refuseUnreadable,
    frameworkErrors: (fault: Error, request: FastifyRequest, reply: FastifyReply) => {
      sendRefusal(reply, refusalFor(fault, request));
    },
  });
  const fastify = adapter.getInstance();

  // A hook rather than a Nest guard, which would run only after the whole body has been read.
  fastify.addHook('onRequest', (request, reply, done) => {
    void reply.headers({
      'content-security-policy': request.url.startsWith('/docs') ? REFERENCE_POLICY : POLICY,
      'x-content-type-options': 'nosniff',
      'referrer-policy': 'no-referrer',
      'cache-control': 'no-store',
    });
    const refused = gate.admit(request) ?? misdirected(request);
    if (refused) sendRefusal(reply, refused);
    else done();
  });

  fastify.addHook('preSerialization', (_request, reply, payload, done) => {
    if (isRefused(payload)) void reply.code(HTTP_STATUS[payload.error.code]);
    done(null, payload);
  });

  // Whatever the content type: `curl -d` sends another, and no cookie makes that a risk.
  fastify.removeAllContentTypeParsers();
  fastify.addContentTypeParser('*', { parseAs: 'buffer' }, (_request, body, done) => {
    const parsed = parseBody(body as Buffer);
    if (isRefused(parsed)) done(new RefusalError(parsed));
    else done(null, parsed.value);
  });
  return adapter;
}

function misdirected(request: FastifyRequest): Refused | undefined {
  if (request.is404) return routeNotFound(request);
  if (request.method !== 'POST' || !request.routeOptions.url?.startsWith('/v1/')) return undefined;
  // Ignoring it could widen a command: `/reconcile?agent=A` would run for every agent.
  const [name] = Object.keys(request.query as object);
  if (name === undefined) return undefined;
  const message = `${JSON.stringify(name)} is in the query, but a POST takes its arguments as JSON.`;
  return refuse('invalidArguments', message, 'Send it in the body.');
}
