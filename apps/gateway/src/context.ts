import type { Settings } from '#vault/settings';

/** What this gateway was started with. A class, so that Nest can inject it. */
export class GatewayContext {
  constructor(
    readonly settings: Settings,
    readonly adminToken: string,
    readonly vaultId: string,
    readonly redisUrl: string,
  ) {}
}
