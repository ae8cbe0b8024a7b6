import { count } from '#clients';
import type { ChangesetDetail, SplitAnswer } from '#proposals';
import type { Admin } from '../rest/admin';
import { paint } from '../terminal/colour';
import type { Questions } from '../terminal/questions';
import { visibleLine } from '../terminal/visible';
import { describeChange } from './describe';
import { fetchProposal, shortId, wholeId } from './pending';

export async function split(admin: Admin, prefix: string, paths: string[]): Promise<void> {
  const answer = await requestSplit(admin, await wholeId(admin, prefix), paths);
  const lines = admin.json ? [] : await describeSplit(admin, answer);
  admin.print(answer, () => lines);
}

export function requestSplit(admin: Admin, id: string, paths: string[]): Promise<SplitAnswer> {
  return admin.call('POST', `/proposals/${id}/split`, { paths });
}

/** Each half's files are counted, since those that cannot stand apart from the picked ones go with them. */
export async function describeSplit(
  admin: Admin,
  { picked, rest }: SplitAnswer,
): Promise<string[]> {
  const describe = async (id: string): Promise<string> =>
    `${paint('yellow', shortId(id))}, ${count((await fetchProposal(admin, id)).files, 'file')}`;
  return [`Picked: ${await describe(picked)}`, `The rest: ${await describe(rest)}`];
}

/** Lists the changeset's files and groups, and gives the paths of those chosen, if any are. */
export async function askWhichFiles(
  questions: Questions,
  { groups, changes }: ChangesetDetail,
): Promise<string[] | undefined> {
  const choices = groups.map(({ text, changes: positions }, at) => {
    const files = positions.flatMap((position) => changes[position] ?? []);
    const name = text === undefined ? files.map(describeChange).join(', ') : visibleLine(text);
    const stale = files.some(({ staleReason }) => staleReason) ? paint('red', ' (stale)') : '';
    console.log(`${String(at + 1).padStart(4)}  ${name}${stale}`);
    return files;
  });
  const prompt = 'Which to review separately? Give numbers, such as 1 3-5, or nothing for none: ';
  for (;;) {
    const answer = await questions.ask(paint(['bold', 'blue'], prompt));
    if (!answer) return undefined;
    const ranges = answer.split(/[\s,]+/).map((each) => /^(\d+)(?:-(\d+))?$/.exec(each) ?? []);
    const bounds = ranges.map(([, first, last = first]) => [Number(first), Number(last)] as const);
    if (bounds.every(([first, last]) => first >= 1 && first <= last && last <= choices.length)) {
      const files = bounds.flatMap(([first, last]) => choices.slice(first - 1, last).flat());
      return [...new Set(files.map(({ path }) => path))];
    }
    console.log(`The numbers go from 1 to ${choices.length}.`);
  }
}
