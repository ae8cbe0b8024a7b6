import { hash } from 'node:crypto';

const SOAK = process.env.LETTUCE_SOAK === '1';
const SEED = process.env.LETTUCE_SEED ?? '1';

/** A timeout for one test. A long run takes minutes. */
export const PATIENCE_MS = SOAK ? 3_600_000 : 120_000;

export function seeded(name: string) {
  let count = 0;
  return () => parseInt(hash('md5', `${SEED} ${name} ${count++}`).slice(0, 8), 16) / 2 ** 32;
}

/** Every combination of the choices. */
export function cross<Choices extends Record<string, readonly unknown[]>>(choices: Choices) {
  let cases: object[] = [{}];
  for (const [name, values] of Object.entries(choices)) {
    cases = cases.flatMap((each) => values.map((value) => ({ ...each, [name]: value })));
  }
  return cases as { [Name in keyof Choices]: Choices[Name][number] }[];
}

export function upTo(count: number) {
  return Array.from({ length: count }, (_, index) => index);
}

/** A seeded share of the cases; in a long run, all of them unless told otherwise. */
export function sample<Case>(cases: Case[], share: number, longShare = 1) {
  const random = seeded(`sample of ${cases.length}`);
  const count = Math.ceil(cases.length * (SOAK ? longShare : share));
  const shuffled = [...cases];
  for (const at of upTo(count)) {
    const other = at + Math.floor(random() * (cases.length - at));
    [shuffled[at], shuffled[other]] = [shuffled[other]!, shuffled[at]!];
  }
  return shuffled.slice(0, count);
}

/** Like `sample`, but with at least one case for each step. */
export function sampleEachStep<Case extends { at: unknown }>(
  cases: Case[],
  share: number,
  longShare = 1,
) {
  const chosen = new Set(sample(cases, share, longShare));
  const covered = new Set([...chosen].map(({ at }) => at));
  for (const each of sample(cases, 1)) {
    if (!covered.has(each.at)) chosen.add(each);
    covered.add(each.at);
  }
  return [...chosen];
}

/** Runs cases, naming the one that fails, and prints how many of each kind ran. */
export function useCases() {
  const counts = new Map<string, number>();
  afterAll(() => {
    for (const [kind, count] of counts) process.stdout.write(`${count} ${kind}\n`);
  });
  return async <Case>(
    kind: string,
    cases: Case[],
    run: (each: Case, random: () => number) => Promise<void>,
  ) => {
    if (cases.length === 0) throw new Error(`There are no cases of ${kind || 'this test'}.`);
    for (const each of cases) {
      const name = JSON.stringify(each);
      await run(each, seeded(name)).catch((error) => {
        error.message = `With seed ${SEED}, in case ${name}:\n${error.message}`;
        throw error;
      });
      if (kind) counts.set(kind, (counts.get(kind) ?? 0) + 1);
    }
  };
}
