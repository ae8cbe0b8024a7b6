import type { Announcement } from '#proposals';
import { ANNOUNCEMENTS, type VaultClient } from '#queue';

const GATHER_MS = 50;

/** Tells the gateways of changes. It sends many in one message, so that none delays an answer. */
export class Announcer {
  private gathered: Announcement[][] = [];

  constructor(private readonly gateways: VaultClient) {}

  announce(announcements: Announcement[]): void {
    if (this.gathered.push(announcements) === 1) setTimeout(() => this.flush(), GATHER_MS);
  }

  flush(): void {
    if (this.gathered.length > 0) this.gateways.tell(ANNOUNCEMENTS, this.gathered.flat());
    this.gathered = [];
  }
}
