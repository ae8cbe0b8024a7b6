import type { Spend } from './budget';

export type Anchor = [inBase: number, inSide: number];

/** The longest series of tokens that occur once in each list, in the same order in both. */
export function findAnchors(base: string[], side: string[], spend: Spend): Anchor[] {
  spend((base.length + side.length) * 12);
  const inSide = onlyPlaces(side);
  const tails: Link[] = [];
  for (const [token, from] of onlyPlaces(base)) {
    const to = inSide.get(token) ?? -1;
    if (from < 0 || to < 0) continue;
    const length = countBelow(tails, to);
    tails[length] = { anchor: [from, to], previous: tails[length - 1] };
  }
  const anchors: Anchor[] = [];
  for (let link = tails.at(-1); link; link = link.previous) anchors.push(link.anchor);
  return anchors.reverse();
}

interface Link {
  anchor: Anchor;
  previous: Link | undefined;
}

/** Each token's index, or -1 if it repeats. */
function onlyPlaces(tokens: string[]): Map<string, number> {
  const places = new Map<string, number>();
  tokens.forEach((token, at) => places.set(token, places.has(token) ? -1 : at));
  return places;
}

function countBelow(tails: Link[], to: number): number {
  let [low, high] = [0, tails.length];
  while (low < high) {
    const middle = (low + high) >> 1;
    if (tails[middle]!.anchor[1] < to) low = middle + 1;
    else high = middle;
  }
  return low;
}
