import fs from 'node:fs';
import type { NestFastifyApplication } from '@nestjs/platform-fastify';
import { PAGE_FOLDER } from '../installation';

/** Serves the review page's files, each on a route of its own, so that no path is interpreted. */
export function servePage(app: NestFastifyApplication): void {
  if (fs.existsSync(PAGE_FOLDER)) app.useStaticAssets({ root: PAGE_FOLDER, wildcard: false });
}
