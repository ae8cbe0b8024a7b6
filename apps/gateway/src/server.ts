import fs from 'node:fs';
import fastifyStatic from '@fastify/static';
import { FastifyAdapter, type NestFastifyApplication } from '@nestjs/platform-fastify';
import type { FastifyInstance, FastifyReply, FastifyRequest } from 'fastify';
import { HTTP_STATUS, isRefused, LIMITS, outcomeOf, type Refused, refuse } from '#proposals';
import { log } from '#service';
import { AuthGuard, declareRoles } from './auth/auth.guard';
import { PAGE_FOLDER } from './installation';
import { Admission } from './load/admission';
import { serveApiReference } from './api-reference';
import {
  RefusalError,
  refusalFor,
  refuseUnreadable,
  routeNotFound,
  sendRefusal,
} from './http/faults';
import { parseBody } from './http/json';
import { Metrics } from './metrics/metrics';

const POLICY =
  "default-src 'none'; script-src 'self'; img-src 'self' data:; connect-src 'self'; " +
  "worker-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'; " +
  "style-src 'self'";
/** Swagger UI styles its elements inline. It shows no text from the vault. */
const REFERENCE_POLICY = `${POLICY} 'unsafe-inline'`;

const REFERENCE_ROUTE = /^\/(docs($|\/)|openapi\.json$)/;

export function createServer(commandTimeoutMs: number): FastifyAdapter {
  // A request may wait that long for admission, and has as long again to send its body.
  const requestTimeout = 2 * commandTimeoutMs;
  return new FastifyAdapter({
    requestTimeout,
    bodyLimit: LIMITS.requestBytes,
    return503OnClosing: false,
    // Lettuce has no Nest middleware.
    skipMiddie: true,
    http: {
      requestTimeout,
      connectionsCheckingInterval: Math.ceil(requestTimeout / 10),
      // So that the guard answers a missing Host.
      requireHostHeader: false,
    },
    // So that the arguments' rules answer a long id or label.
    routerOptions: { maxParamLength: 16_384 },
    clientErrorHandler: refuseUnreadable,
    frameworkErrors: (fault: Error, request: FastifyRequest, reply: FastifyReply) => {
      sendRefusal(reply, refusalFor(fault, request));
    },
  });
}

/** Sets Fastify up, so that a handler may simply return a `Refused`. */
export function setUpServer(app: NestFastifyApplication): void {
  const fastify = app.getHttpAdapter().getInstance();
  const [guard, admission, metrics] = [app.get(AuthGuard), app.get(Admission), app.get(Metrics)];

  // Nest calls a guard only after the whole body has been read, so ask it here as well.
  fastify.addHook('onRequest', (request, reply, done) => {
    const isReference = REFERENCE_ROUTE.test(request.routeOptions.url ?? '');
    void reply.headers({
      'content-security-policy': isReference ? REFERENCE_POLICY : POLICY,
      'x-content-type-options': 'nosniff',
      'referrer-policy': 'no-referrer',
      'cache-control': 'no-store',
    });
    const refused = guard.check(request, reply) ?? misdirected(request);
    const { agent } = request;
    if (refused) sendRefusal(reply, refused);
    else if (agent) admission.admit(agent.principal.label, request, reply, done);
    else done();
  });

  const refusals = new WeakMap<FastifyReply, Refused>();
  fastify.addHook('preSerialization', (_request, reply, payload, done) => {
    if (isRefused(payload)) refusals.set(reply.code(HTTP_STATUS[payload.error.code]), payload);
    done(null, payload);
  });

  // By the route's pattern, since a URL can hold a proposal's id.
  fastify.addHook('onResponse', ({ method, routeOptions }, reply, done) => {
    const outcome = outcomeOf(refusals.get(reply));
    const labels = { method, route: routeOptions.url ?? 'unknown', outcome };
    metrics.requests.observe(labels, reply.elapsedTime / 1000);
    log.debug({ ...labels, ms: Math.round(reply.elapsedTime) }, 'Answered a request');
    done();
  });

  // Whatever the content type: `curl -d` sends another, and no cookie makes that a risk.
  fastify.removeAllContentTypeParsers();
  fastify.addContentTypeParser('*', { parseAs: 'buffer' }, (request, body, done) => {
    admission.bodyArrived(request, body.length);
    const parsed = parseBody(body as Buffer);
    if (!isRefused(parsed)) done(null, parsed.value);
    // The MCP route refuses such a body itself, as JSON-RPC.
    else if (request.routeOptions.url === '/mcp') done(null, new RefusalError(parsed));
    else done(new RefusalError(parsed));
  });

  void fastify.register(servePage);
  declareRoles(fastify, REFERENCE_ROUTE);
  serveApiReference(app);
}

/** Each of the review page's files gets a route of its own, so that no path is interpreted. */
async function servePage(scope: FastifyInstance): Promise<void> {
  if (!fs.existsSync(PAGE_FOLDER)) return;
  declareRoles(scope, /^/);
  await scope.register(fastifyStatic, { root: PAGE_FOLDER, wildcard: false });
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
