import { renderUnicodeCompact } from 'uqr';
import type { ServerInfo } from '#proposals';
import { publicUrlOf } from '../connect/hosted';
import type { Admin } from '../rest/admin';
import { reviewLink } from '../serve/welcome';
import { paint } from '../terminal/colour';
import { visibleLine } from '../terminal/visible';

/** Prints the link that signs a phone in at the public address. */
export async function printQrCode(admin: Admin): Promise<void> {
  const publicUrl = publicUrlOf(await admin.call<ServerInfo>('GET', '/server'));
  const url = reviewLink({ url: publicUrl, adminToken: admin.token });
  if (!admin.json) console.error('This holds the admin token: let nobody else see it.\n');
  admin.print({ url }, () => {
    // The blocks are the code's light squares, so they must be light in any terminal's theme.
    const rows = renderUnicodeCompact(url, { border: 4 }).split('\n');
    return [...rows.map((row) => paint(['whiteBright', 'bgBlack'], row)), visibleLine(url)].join(
      '\n',
    );
  });
}
