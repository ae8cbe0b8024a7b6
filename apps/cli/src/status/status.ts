import type { Health, ProposalList, ServerInfo } from '#proposals';
import { exitCodeOf } from '../exit-codes';
import type { Admin } from '../rest/admin';
import { bearer, failureOf, isWellFormedToken } from '../rest/call';
import { parseJson, send } from '../rest/http';
import { paint } from '../terminal/colour';
import { count } from '../terminal/layout';
import { visibleLine } from '../terminal/visible';

export async function status(admin: Admin): Promise<void> {
  const { url, adminToken } = admin.server;
  const headers = adminToken && isWellFormedToken(adminToken) ? bearer(adminToken) : undefined;
  const outcome = await send(`${url}/health`, { headers, timeoutMs: 10_000 });
  const health = outcome.answered && (parseJson(outcome.text) as Health | undefined);
  if (!health || !health.worker) throw failureOf(url, outcome, { changes: false });

  const isHealthy = health.status === 'ok';
  const message = `Lettuce is ${isHealthy ? 'running' : 'up, but cannot apply changes,'} at ${url}`;
  const { lines, waiting } = adminToken ? await adminFacts(admin) : { lines: [] };
  const facts = [
    ...lines,
    `Redis      ${health.redis}`,
    `Worker     ${health.worker}`,
    `Index      ${indexInWords(health)}`,
  ];
  admin.print({ ...health, waiting }, () =>
    [
      paint(isHealthy ? 'green' : 'red', message),
      ...facts.map((fact) => `  ${visibleLine(fact)}`),
      ...warnings(health).map((warning) => paint('yellow', visibleLine(warning))),
    ].join('\n'),
  );
  if (!isHealthy) process.exitCode = exitCodeOf({ code: 'unavailable', message });
}

/** What only the admin token is told. It never throws, so that the health is printed regardless. */
async function adminFacts(admin: Admin): Promise<{ lines: string[]; waiting?: number }> {
  const lines: string[] = [];
  try {
    const { vault, version } = await admin.call<ServerInfo>('GET', '/server');
    lines.push(`Vault      ${vault}`, `Version    ${version}`);
    const { total } = await admin.call<ProposalList>('GET', '/proposals?limit=1');
    return { lines: [...lines, `Waiting    ${count(total, 'proposal')}`], waiting: total };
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
    "The vault's file system cannot exchange files atomically, so a save that lands in the " +
    'same instant as an accept could be lost.';
  return [
    ...(writeMethod === 'rename' ? [renames] : []),
    ...unreadableProposals.map((name) => `.lettuce/proposals/${name} is unreadable, and skipped.`),
    ...problems,
  ];
}
