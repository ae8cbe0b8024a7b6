import fs from 'node:fs';
import type { Page } from 'playwright-core';

const AXE = fs.readFileSync(require.resolve('axe-core/axe.min.js'), 'utf8');
/** The dark theme differs only in its colours, so only the rules on colour are run again. */
const THEMES = [
  ['light', {}],
  ['dark', { runOnly: ['color-contrast', 'link-in-text-block'] }],
] as const;

/** What axe finds on the page, in the light theme and in the dark. */
export async function violationsOn(page: Page) {
  const found = [];
  if (await page.evaluate('!window.axe')) await page.evaluate(AXE);
  for (const [colorScheme, rules] of THEMES) {
    await page.emulateMedia({ colorScheme });
    const options = JSON.stringify({ resultTypes: ['violations'], ...rules });
    const violations = await page.evaluate<any[]>(`axe.run(${options}).then((r) => r.violations)`);
    for (const { id, nodes } of violations) found.push([colorScheme, id, nodes[0].html]);
  }
  return found;
}
