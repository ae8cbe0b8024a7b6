import { count } from '#clients';
import type { ProposalDetail } from '#proposals';
import { failure } from '../exit-codes';
import type { Admin } from '../rest/admin';
import { describeFile, fetchChange, GROUPS_AT_ONCE, printGroups } from './changeset';
import { describeHeading } from './describe';
import { describeDiff } from './diff';
import { fetchProposal, wholeId } from './pending';
import { describeWarnings } from './warnings';

export interface ShowFlags {
  all?: boolean;
  file?: string;
}

export async function show(admin: Admin, prefix: string, { all, file }: ShowFlags): Promise<void> {
  const proposal = await fetchProposal(admin, await wholeId(admin, prefix));
  if (file !== undefined) return showFile(admin, proposal, file);
  if (!admin.json) {
    const howToGoOn = 'Add --all for every one, or --file PATH for one.';
    return printProposal(admin, proposal, { all, howToGoOn });
  }
  if (all && proposal.operation === 'changeset') {
    for (const [position, change] of proposal.changes.entries()) {
      Object.assign(change, await fetchChange(admin, proposal.id, position));
    }
  }
  admin.print(proposal, () => '');
}

/** Which of a changeset's groups to print, in reading order, and how to get at the rest. */
interface Part {
  from?: number;
  all?: boolean;
  howToGoOn: string;
}

export async function printProposal(
  admin: Admin,
  proposal: ProposalDetail,
  { from = 0, all, howToGoOn }: Part,
): Promise<void> {
  const printApart = (text: string): void => void (text && console.log(`\n${text}`));
  console.log(describeHeading(proposal));
  if (proposal.operation === 'changeset') {
    console.log();
    const to = all ? Infinity : from + GROUPS_AT_ONCE;
    await printGroups(admin, proposal, proposal.groups.slice(from, to), all);
    const rest = proposal.groups.slice(to).flatMap(({ changes }) => changes).length;
    if (rest > 0) printApart(`${count(rest, 'more file')} not shown. ${howToGoOn}`);
  } else printApart(describeDiff(proposal));
  // Warnings come last: after a long diff, that is where the eye is.
  printApart(describeWarnings(proposal).join('\n'));
}

async function showFile(admin: Admin, proposal: ProposalDetail, file: string): Promise<void> {
  const changes = proposal.operation === 'changeset' ? proposal.changes : [proposal];
  // A keyboard may compose an accent in another way than the disk does.
  const isFile = (path?: string): boolean => path?.normalize() === file.normalize();
  const byPath = changes.findIndex(({ path }) => isFile(path));
  const position = byPath < 0 ? changes.findIndex(({ newPath }) => isFile(newPath)) : byPath;
  if (position < 0) {
    const hint = 'Give the path as `lettuce proposals show` lists it.';
    throw failure('noteNotFound', `This proposal does not change ${file}.`, hint);
  }
  const change = await fetchChange(admin, proposal.id, position);
  admin.print(change, () => describeFile(change));
}
