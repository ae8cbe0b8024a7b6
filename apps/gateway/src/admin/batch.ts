import {
  type BatchAnswer,
  isRefused,
  LIMITS,
  type Receipt,
  type RefusalCode,
  type Refused,
  refuse,
} from '#proposals';
import { bytesOf, type Vault } from '#vault';

const NOT_SENT = refuse(
  'unavailable',
  'This was not sent, as the worker stopped answering earlier in the batch.',
  'Try again in a moment.',
);

/** A batch's answer has no more receipts than fit into this. */
const RECEIPT_BYTES = 2 * LIMITS.requestBytes;

/** One command at a time, oldest first, so that a long batch takes turns with everything else. */
export async function resolveBatch<Answer extends { id: string; undo?: Receipt }>(
  vault: Vault,
  ids: readonly string[],
  resolve: (id: string) => Promise<Answer | Refused>,
): Promise<BatchAnswer<Answer> | Refused> {
  for (const id of ids) vault.proposals.notice(id);
  const wanted = new Set(ids);
  const known = vault.proposals.pending().filter(({ id }) => wanted.has(id));
  const results: BatchAnswer<Answer>['results'] = [];
  let stopped = false;
  let receiptBytes = 0;
  for (const id of new Set([...known.map((proposal) => proposal.id), ...ids])) {
    const answer: Answer | Refused = stopped ? NOT_SENT : await resolve(id);
    if (!isRefused(answer)) {
      receiptBytes += answer.undo ? bytesOf(answer.undo) : 0;
      results.push(receiptBytes > RECEIPT_BYTES ? { ...answer, undo: undefined } : answer);
      continue;
    }
    const code: RefusalCode = answer.error.code;
    if (code === 'unavailable' && results.length === 0) return answer;
    stopped = code === 'unavailable' || code === 'outcomeUnknown';
    results.push({ id, ...answer });
  }
  return { results };
}
