import { locateServer, type Located } from '../discovery/locate';
import { failure } from '../exit-codes';
import { visibleJson } from '../terminal/visible';
import { call, type Call } from './call';

export interface AdminFlags {
  vault?: string;
  json?: boolean;
}

/** One command's use of the admin API. */
export class Admin {
  readonly server: Located;
  readonly json: boolean;

  constructor(flags: AdminFlags) {
    this.server = locateServer(flags.vault);
    this.json = flags.json ?? false;
  }

  get token(): string {
    if (this.server.adminToken) return this.server.adminToken;
    throw failure(
      'unauthorized',
      `The admin token for ${this.server.url} is not known here.`,
      'Set LETTUCE_ADMIN_TOKEN. Unless one was chosen, it is in `admin-token` in the state folder.',
    );
  }

  call<Answer>(method: Call['method'], route: string, body?: object): Promise<Answer> {
    return call(this.server.url, { method, route: `/v1/admin${route}`, token: this.token, body });
  }

  /** Prints the answer as it is with `--json`, else in words. */
  print(answer: unknown, inWords: () => string): void {
    const text = this.json ? visibleJson(answer) : inWords();
    if (text) console.log(text);
  }
}
