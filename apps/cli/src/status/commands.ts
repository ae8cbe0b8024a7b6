import type { Command } from 'commander';
import { adminCommand } from '../rest/admin-command';

export function addStatusCommands(program: Command): void {
  adminCommand(
    program
      .command('open')
      .summary('open the review page, signed in')
      .description('Print the link to the review page, and open it in BROWSER or the usual one.')
      .option('--qr', 'instead, print a QR code that signs a phone in at LETTUCE_PUBLIC_URL'),
    async (admin, { qr }: { qr?: boolean }) =>
      qr ? (await import('./qr.js')).printQrCode(admin) : (await import('./open.js')).open(admin),
  );
  adminCommand(
    program
      .command('status')
      .summary('say how the server is doing')
      .description('Say how the server is doing. Exits 1 if it could not apply a change now.'),
    async (admin) => (await import('./status.js')).status(admin),
  );
}
