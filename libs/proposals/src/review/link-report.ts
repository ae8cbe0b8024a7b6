import type { LinkReport } from '../answers';
import type { Effect } from '../proposal';
import { checkIncomingLinks } from './incoming-links';
import { LinkForecast } from './link-forecast';
import type { LinkIndex } from './link-index';
import { findMentions } from './mentions';
import { checkOwnLinks } from './own-links';
import type { Work } from './work';

export function* reportLinks(effect: Effect, index: LinkIndex): Work<LinkReport> {
  const forecast = new LinkForecast(effect, index);
  const incoming = yield* checkIncomingLinks(effect, forecast, index);
  // To half an index, a good link looks broken.
  const own = index.isReady ? yield* checkOwnLinks(effect, forecast) : { broken: [], dangling: [] };
  const dangling = new Set([...incoming.dangling, ...own.dangling]);
  return {
    affectedLinks: [...new Set([...incoming.rewritten, ...dangling])].sort(),
    danglingLinks: [...dangling].sort(),
    brokenLinks: own.broken,
    mentions: yield* findMentions(effect, forecast, index),
  };
}
