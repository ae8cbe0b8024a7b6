import type { ProposalDetail } from '#proposals';
import { Failure } from '../exit-codes';
import type { Admin } from '../rest/admin';
import { describeProposal } from './describe';
import { wholeIds } from './pending';

export async function show(admin: Admin, prefix: string): Promise<void> {
  const [id] = await wholeIds(admin, [prefix]);
  if (id instanceof Failure) throw id;
  const proposal = await admin.call<ProposalDetail>('GET', `/proposals/${id}`);
  admin.print(proposal, () => describeProposal(proposal));
}
