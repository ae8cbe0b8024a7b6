import type { ProposalDetail } from '#proposals';
import { paint } from '../terminal/colour';
import type { Questions } from '../terminal/questions';

/** The first key is the one shown. `y` and `n` are there for hands used to `git add -p`. */
const CHOICES = {
  accept: { keys: ['a', 'y'], help: 'apply this change to the vault' },
  override: { keys: ['o'], help: 'accept it even though the note is locked' },
  refresh: { keys: ['f'], help: 'carry the change over to the note as it is now, and show that' },
  reject: { keys: ['r'], help: 'discard this proposal, for good' },
  more: { keys: ['m'], help: "show more of this changeset's files" },
  skip: { keys: ['s', 'n', 'j'], help: 'leave it for later' },
  back: { keys: ['k'], help: 'go back to the last one skipped' },
  quit: { keys: ['q'], help: 'leave this and the rest for later' },
};

export type Choice = keyof typeof CHOICES;

export async function askWhatToDo(
  questions: Questions,
  proposal: ProposalDetail,
  place: string,
  { canGoBack, hasMore }: { canGoBack: boolean; hasMore: boolean },
): Promise<Choice> {
  const main = proposal.staleReason ? 'refresh' : proposal.lock ? 'override' : 'accept';
  const shown: Choice[] = [main, 'reject', ...(hasMore ? ['more' as const] : []), 'skip', 'quit'];
  const offered: Choice[] = canGoBack ? [...shown, 'back'] : shown;
  const labels = shown.map((choice) => `[${CHOICES[choice].keys[0]}] ${choice}`).join('  ');
  const prompt = paint(['bold', 'blue'], `(${place})  ${labels}  [?] `);
  for (;;) {
    const answer = await questions.ask(prompt);
    if (answer === undefined) return 'quit';
    const choice = offered.find((each) => each === answer || CHOICES[each].keys.includes(answer));
    if (choice) return choice;
    for (const each of offered) {
      console.log(`${CHOICES[each].keys.join(', ').padEnd(7)}  ${each}: ${CHOICES[each].help}`);
    }
  }
}
