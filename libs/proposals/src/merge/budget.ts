/** A step is about the cost of comparing two tokens. */
const STEPS = 4_000_000;
const MAX_LINES = 500_000;

class Exhausted extends Error {}

export type Spend = (steps: number) => void;

/**
 * Runs `work`, or gives up on it once it has spent too many steps. Steps are counted instead of
 * time so that the same three texts have the same outcome on any machine, under any load.
 */
export function withinBudget<T>(work: (spend: Spend) => T | undefined): T | undefined {
  let left = STEPS;
  try {
    return work((steps) => {
      left -= steps;
      if (left < 0) throw new Exhausted();
    });
  } catch (error) {
    if (error instanceof Exhausted) return undefined;
    throw error;
  }
}

/** With more than `MAX_LINES`, merely going through the lines would take longer than a whole merge may. */
export function hasTooManyLines(text: string): boolean {
  let lines = 0;
  for (let at = text.indexOf('\n'); at >= 0; at = text.indexOf('\n', at + 1)) {
    if (++lines > MAX_LINES) return true;
  }
  return false;
}
