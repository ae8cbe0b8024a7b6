import { count } from '#clients';
import type { Health, ProposalList } from '#proposals';
import { checkGuards, describeMissingGuard, type GuardState } from '../connect/check-guards';
import { exitCodeOf } from '../exit-codes';
import type { Admin } from '../rest/admin';
import { bearer, requestFailure, isWellFormedToken } from '../rest/call';
import { send } from '../rest/http';
import { paint } from '../terminal/colour';
import { visibleLine } from '../terminal/visible';

export async function status(admin: Admin): Promise<void> {
  const { url, adminToken } = admin.server;
  const headers = adminToken && isWellFormedToken(adminToken) ? bearer(adminToken) : undefined;
  const outcome = await send(`${url}/health`, { headers, timeoutMs: 10_000 });
  const health = outcome.json as Health | undefined;
  if (!health?.worker) throw requestFailure(url, outcome, { changes: false });

  const isHealthy = health.status === 'ok';
  const message = `Lettuce is ${isHealthy ? 'running' : 'up, but cannot apply changes,'} at ${url}`;
  const { lines, waiting, guards = [] } = adminToken ? await adminFacts(admin) : { lines: [] };
  const facts = [
    ...lines,
    `Redis      ${health.redis}`,
    `Worker     ${health.worker}`,
    `Index      ${indexInWords(health)}`,
  ];
  const missing = guards.filter(({ missingFrom }) => missingFrom.length > 0);
  admin.print({ ...health, waiting, guards }, () => [
    paint(isHealthy ? 'green' : 'red', message),
    ...facts.map((fact) => `  ${visibleLine(fact)}`),
    ...[...warnings(health), ...missing.map(describeMissingGuard)].map((warning) =>
      paint('yellow', visibleLine(warning)),
    ),
  ]);
  if (!isHealthy) process.exitCode = exitCodeOf({ code: 'unavailable', message });
}

/** What only the admin token is told. It never throws, so that the health is printed regardless. */
async function adminFacts(
  admin: Admin,
): Promise<{ lines: string[]; waiting?: number; guards?: GuardState[] }> {
  const lines: string[] = [];
  try {
    const server = await admin.describeServer();
    lines.push(`Vault      ${server.vault}`, `Version    ${server.version}`);
    const { total } = await admin.call<ProposalList>('GET', '/proposals?limit=1');
    lines.push(`Waiting    ${count(total, 'proposal')}`);
    const guards = await checkGuards(admin, server).catch((fault: Error) => {
      lines.push(`Guards     not known: ${fault.message}`);
      return undefined;
    });
    return { lines, waiting: total, guards };
  } catch (fault) {
    return { lines: [...lines, `Waiting    not known: ${(fault as Error).message}`] };
  }
}

function indexInWords({ index, indexProgress }: Health): string {
  if (index === 'ready' || !indexProgress) return index;
  return `building, ${indexProgress.done} of ${indexProgress.total} files`;
}

function warnings({ writeMethod, unreadableProposals, problems }: Health): string[] {
  const renames =
    "The vault's file system cannot exchange files atomically, so an edited note becomes a " +
    'new file, with a new creation time.';
  return [
    ...(writeMethod === 'rename' ? [renames] : []),
    ...unreadableProposals.map((name) => `.lettuce/proposals/${name} is unreadable, and skipped.`),
    ...problems,
  ];
}
