export type Random = ReturnType<typeof seeded>;

/** Seeds the choices. What they meet still depends on how the processes are scheduled. */
export function seeded(seed: number) {
  let state = seed >>> 0;
  const below = (limit: number) => {
    state = (Math.imul(state, 1664525) + 1013904223) >>> 0;
    return Math.floor((state / 2 ** 32) * limit);
  };
  const pick = <T>(items: readonly T[]) => items[below(items.length)]!;
  const shuffled = <T>(items: readonly T[]) => {
    const left = [...items];
    return items.map(() => left.splice(below(left.length), 1)[0]!);
  };
  return { below, pick, shuffled, fork: () => seeded(below(2 ** 32) ^ 0x9e3779b9) };
}
