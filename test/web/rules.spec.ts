// The four rules that docs/review.md names, each at two widths.
import fs from 'node:fs';
import type { Locator, Route } from 'playwright-core';
import { eventually } from '../system/processes';
import { reviewer } from './reviewer';

const person = reviewer();
const { arrive, admin, asAgent, propose, pending, see, click, press, opened, violations } = person;
const save = (files: Record<string, string>) => person.lettuce.save(files);
const texts = (selector: string) => person.page.locator(selector).allTextContents();
const gone = (text: string) => person.page.getByText(text).first().waitFor({ state: 'detached' });
const button = (name: string | RegExp) => person.page.getByRole('button', { name });
/** Saves waiting for the page's next poll. */
const comeBack = () => person.page.evaluate(`dispatchEvent(new Event('focus'))`);
const visit = (view: string) => person.page.getByRole('link', { name: view }).click();
const ofKey = (label: string, name: string) =>
  person.page.getByRole('group', { name: label }).getByText(name);
const proposeAll = async (paths: string[]) => {
  const ids = [];
  for (const path of paths) ids.push(await propose(path, 'text\n'));
  return ids;
};
const numbered = (folder: string, length: number) =>
  Array.from({ length }, (_, n) => `${folder}/${10 + n}.md`);

/** Holds the next such request until the test lets it go on, in any way. */
async function hold(url: string): Promise<() => Promise<Route>> {
  let caught: (route: Route) => void;
  const route = new Promise<Route>((resolve) => (caught = resolve));
  await person.page.route(url, (one) => caught(one), { times: 1 });
  return () => route;
}

/** The server acts, but the page never hears. */
async function loseAnswer(route: Route) {
  await route.fetch();
  await route.abort();
}

/**
 * Taps a control, and then whichever button has taken its place. The second tap is sent from inside
 * the page, so that no delay can come between.
 */
async function doubleTap(control: Locator) {
  await control.evaluate((first: any) => {
    const { x, y, width, height } = first.getBoundingClientRect();
    const document = first.ownerDocument;
    const { MutationObserver, MouseEvent } = document.defaultView;
    new MutationObserver((_: unknown, observer: any) => {
      if (first.isConnected) return;
      observer.disconnect();
      const second = document.elementFromPoint(x + width / 2, y + height / 2).closest('button');
      second?.dispatchEvent(new MouseEvent('click', { detail: 1, bubbles: true }));
    }).observe(document.body, { childList: true, subtree: true });
  });
  await control.click();
}

describe.each([
  ['a desktop', { width: 1280, height: 720 }],
  ['a phone', { width: 375, height: 700 }],
])('on %s', (device, viewport) => {
  const at = `${viewport.width}`;
  beforeEach(() => person.page.setViewportSize(viewport));

  it('acts only on what is on screen or named, and not with a tap meant for another', async () => {
    const { page } = person;
    const paths = numbered(`Skim${at}`, 24);
    const ids = await proposeAll(paths);
    await arrive();
    await opened(paths[0]!);
    await press('x');
    await doubleTap(button('Clear'));

    await press('s');
    const card = page.locator('.skim-card', { hasText: paths[14] });
    await page.locator('.skim .diff').first().waitFor();
    await eventually(async () => {
      await page.locator('.skim-list').evaluate((list) => list.scrollBy(0, 300));
      await card.locator('.diff').waitFor({ timeout: 100 });
    });
    await card.evaluate((element) => element.scrollIntoView({ block: 'center' }));
    await press('x');
    expect(await texts('.selection-bar')).toEqual([]);
    await card.locator('.diff').click();
    await press('x');

    expect(await pending()).toEqual(paths);
    const { y } = (await card.boundingBox())!;
    await admin('POST', '/proposals/reject', { ids: ids.slice(0, 8) });
    await see('16 proposals');
    await eventually(async () => expect((await card.boundingBox())!.y).toBeCloseTo(y, -1));

    await press('j');
    await press('s');
    await opened(paths[15]!);
    await press('a');
    await see('Accept 1 proposal?');
    expect(await texts('dialog .path')).toEqual([paths[14]]);
    await press('Escape');
    await see('1 selected');
    expect(await pending()).toEqual(paths.slice(8));
  });

  it('shows progress and outcomes in any view, and asks the server about a lost answer', async () => {
    const [slow, next] = await proposeAll([`Slow${at}.md`, `Next${at}.md`]);
    const key = await person.lettuce.key(`Leaver${at}`);
    const accept = await hold(`**/${slow}/accept`);
    await arrive();
    await opened(`Slow${at}.md`);
    await press('a');
    await see(`Accepting Slow${at}.md…`);
    await press('j');
    await opened(`Next${at}.md`);
    await press('r');
    await see('Rejected.');
    expect(await pending()).toEqual([`Slow${at}.md`]);
    expect(person.page.url()).not.toContain(next);

    await visit('Agents');
    await loseAnswer(await accept());
    await see(new RegExp(`Accepted.* Slow${at}.md`));

    const revoke = await hold(`**/keys/Leaver${at}`);
    await ofKey(`Leaver${at}`, 'Revoke').click();
    await click('Revoke key');
    await visit('Skim');
    await (await revoke()).abort();
    await see(`The key of Leaver${at} was not revoked, and still works`);
    expect((await person.lettuce.tool(key, 'list_tags')).status).toBe(200);
    if (device === 'a phone') expect(await violations()).toEqual([]);
    await admin('DELETE', `/keys/Leaver${at}`);
    await comeBack();
    await gone('was not revoked');
  });

  it('ends a notice with its cause, and offers Refresh only where it works', async () => {
    const path = `Beds${at}.md`;
    save({ [path]: 'Two beds\n\nby the wall\n' });
    await propose(path, 'Three beds\n\nby the wall\n');
    await admin('PUT', '/locks', { path });
    await arrive();
    await see('This note is locked by you');
    await press('a');
    await see('Not accepted: this note is locked');
    await admin('DELETE', '/locks', { path });
    await comeBack();
    await gone('is locked');

    save({ [path]: 'Five beds\n\nby the wall\n' });
    await see('cannot be carried over');
    expect(await texts('.actions button:enabled')).toEqual(['Reject r']);
    save({ [path]: 'Two beds\n\nby the gate\n' });
    await button('Refresh').waitFor();
    await gone('cannot be carried over');
    save({ [path]: 'Two beds\n\nby the wall\n' });
    await gone('has changed');
    expect(await texts('.notice')).toEqual([]);
  });

  it('keeps the view, the filters and the open proposal through Reload and Back', async () => {
    const { page } = person;
    await proposeAll(['Top.md', 'In/One.md', 'In/Two.md']);
    await arrive();
    await opened('Top.md');
    await press('s');
    await page.getByLabel('Folder').selectOption('In');
    await click('Two.md');
    await opened('Two.md');
    await page.reload();
    await opened('Two.md');
    await visit('Agents');
    await page.goBack();
    await opened('Two.md');
    await page.goBack();
    await page.locator('.skim').getByText('2 of 3 proposals').waitFor();
    await page.goBack();
    await page.getByLabel('Folder').selectOption({ label: 'Vault root (1)' });
    await see('1 of 3 proposals');
    expect(await texts('[aria-label=Agent] option')).toEqual(['All agents', 'scribe (1)']);
  });
});

describe('a batch', () => {
  it('counts what the server did, though an answer is lost and the page is reloaded', async () => {
    const ids = await proposeAll(numbered('Cut', 6));
    await person.page.route(`**/${ids[1]}/accept`, loseAnswer);
    const fourth = await hold(`**/${ids[3]}/accept`);
    await arrive();
    await person.page.getByLabel('Select all').check();
    await click('Accept 6');
    await click('Accept 6 proposals');
    await (await fourth()).fetch();
    await see('3 of 6');
    await person.page.reload();
    await see('Accepted 4 of 6 proposals');
    await see('Nothing was done to the last 2.');
    expect(await pending()).toEqual(['Cut/14.md', 'Cut/15.md']);
  });

  it('names what it reveals and leaves out, and keeps its report true', async () => {
    save({ 'Safe/Pin.md': '', 'Rows.md': 'One\n\nTwo\n' });
    await person.lettuce.key('Outsider', 'read', { Safe: 'hidden' });
    await asAgent('move_note', { path: 'Safe/Pin', newPath: 'Pin' });
    await propose('Rows.md', 'One more\n\nTwo\n');
    const [withdrawn, twin] = await proposeAll(['Withdrawn.md', 'Twin.md']);
    await arrive();
    await person.page.getByLabel('Select all').check();
    await asAgent('withdraw_proposal', { id: withdrawn });
    save({ 'Rows.md': 'One\n\nTwo\n\nThree\n', 'Twin.md': 'mine\n' });
    await see('no longer in the list: Withdrawn.md');
    await see('2 stale');
    await click('Accept 3');
    await see('Safe/Pin.md to Outsider');
    await see('Withdrawn.md is no longer pending');
    expect(await violations()).toEqual([]);
    await click('Accept 3 proposals');
    await see('Accepted 1 of 3 proposals');
    await click('Close');

    await click('Show 2 refused');
    await admin('POST', `/proposals/${twin}/reject`);
    await see('It is no longer pending.');
    expect(await texts('.refused button')).toEqual(['Rows.md']);
    await click('Refresh 1');
    await click('Refresh 1 proposal');
    await see('Refreshed 1 proposal.');
    expect((await admin('GET', '/proposals')).proposals).toMatchObject([{ staleReason: null }]);
  });
});

describe('the agents view', () => {
  it('reconciles the stale proposals of one key, and then no longer offers to', async () => {
    const { lettuce } = person;
    save({ 'Seeds.md': 'kale\n' });
    const key = await lettuce.key('Sower');
    const stale = await lettuce.propose(key, 'append_to_note', { path: 'Seeds', content: 'leek' });
    save({ 'Seeds.md': 'chard\nkale\n' });
    await arrive();
    await visit('Agents');
    await ofKey('Sower', 'Reconcile now').click();
    await click('Refresh 1 proposal');
    await ofKey('Sower', 'Reconcile now').waitFor({ state: 'detached' });

    const [healed, ...others] = (await admin('GET', '/proposals')).proposals;
    expect([healed.id === stale, others]).toEqual([false, []]);
    await lettuce.accept(healed.id);
    expect(lettuce.read('Seeds.md')).toBe('chard\nkale\nleek\n');
  });

  it('frees one lock for a double tap, takes "4H ", and shows a slow key in any view', async () => {
    const { page, lettuce } = person;
    save({ 'Hoe.md': '', 'Rake.md': '' });
    const key = await lettuce.key('Holder', 'write');
    for (const path of ['Hoe.md', 'Rake.md']) await lettuce.tool(key, 'lock_note', { path });
    await arrive();
    await visit('Agents');
    await doubleTap(button('Release').first());

    await ofKey('Holder', 'Schedule').click();
    await page.getByLabel('Every').fill('4H ');
    await press('Enter');
    await see('Reconciles every 4h, not run yet');
    await ofKey('Holder', 'Revoke').click();
    await see('Its reconcile schedule ends.');
    expect(await texts('dialog .path')).toEqual(['Rake.md']);
    await click('Cancel');

    const rotate = await hold('**/rotate');
    await ofKey('Holder', 'Rotate').click();
    await click('Rotate key');
    await visit('Skim');
    await (await rotate()).continue();
    await see('This key is shown only now');
    await page.goBack();
    for (const key of ['Escape', 'Escape']) await press(key);
    const token = await page.locator('dialog[open] pre').first().innerText();
    expect((await lettuce.tool(token, 'unlock_note', { path: 'Rake.md' })).status).toBe(200);
  });
});

describe('signing in', () => {
  it('takes an encoded link, survives an old one, and ends in every tab', async () => {
    const { page, lettuce } = person;
    await arrive('');
    const link = `${lettuce.url}/#token=${lettuce.adminToken.replaceAll('-', '%2D')}`;
    await page.getByLabel('admin token').fill(link);
    await press('Enter');
    await see('Nothing to review');
    const other = await page.context().newPage();
    await other.goto(`${lettuce.url}/#token=old`);
    await other.getByText('Nothing to review').waitFor();
    await other.getByRole('button', { name: 'Sign out' }).click();
    await see('Sign in to Lettuce');
  });
});

describe('an open proposal', () => {
  it('tells of namesakes and other proposals, and offers its replacement', async () => {
    save({
      'Work/Plan.md': '',
      'Home/Old/Plan.md': '',
      'Elm.md': '',
      'Index.md': '[[Plan]] [[Elm]]\n',
    });
    await person.lettuce.ready();
    await asAgent('delete_note', { path: 'Work/Plan' });
    await asAgent('move_note', { path: 'Elm', newPath: 'Elms' });
    const { id } = await asAgent('append_to_note', { path: 'Index', content: 'More' });
    await arrive();
    await see('“Plan” in Index.md will lead to Home/Old/Plan.md');
    await click('Elm.md');
    await see('Rewriting links will make 1 other proposal stale');
    await click('append_to_note on Index.md');
    await opened('Index.md');
    await asAgent('append_to_note', { path: 'Index', content: 'Yet more', amend: id });
    await click('Open the newer proposal');
    await see('Yet more');
  });

  it('offers Retry, opens a fold from its end, and leaves a phone on its side room', async () => {
    const { page } = person;
    const lines = Array.from({ length: 900 }, (_, n) => `Line ${n}\n`).join('');
    save({ 'Long.md': lines });
    const id = await propose('Long.md', `${lines}End\n`);
    await page.route(`**/proposals/${id}`, (route) => route.abort());
    await page.setViewportSize({ width: 740, height: 340 });
    await arrive();
    await button('Retry').waitFor();
    await page.unrouteAll();
    // It also tries again by itself, and then the button is gone.
    await button('Retry').evaluateAll((buttons) => buttons.forEach((one) => one.click()));
    await click('Show last 20');
    await see('Line 880');
    expect((await page.locator('.proposal-body').boundingBox())!.height).toBeGreaterThan(240);
    expect((await button('Next').boundingBox())!.height).toBeGreaterThanOrEqual(44);
  });

  it('is previewed as in Obsidian, with the vault’s images and no others', async () => {
    const { page, lettuce } = person;
    const svg = `<svg xmlns="http://www.w3.org/2000/svg" width="60" height="20"><script>fetch('http://127.0.0.1:9/')</script><rect width="60" height="20" fill="teal"/></svg>`;
    save({ 'Art/bed@2x.svg': svg, 'Soil.md': '# Clay\nHeavy. ![[Soil]]\n# Sand\nLight.\n' });
    const note = [
      '---\ntags: [veg, spring]\nversion: 1.10\n---',
      'First ==bright== line\nsecond line, see [[Soil|the soil]] #todo',
      '> [!warning]- Frost *tonight*\n> Cover them.',
      '- [x] Sown\n- [ ] Thinned\n- [/] Weeded',
      '![[bed@2x.svg|120]] ![far](http://127.0.0.1:9/far.png)',
      '![[Soil#Clay]]',
    ];
    await propose('Preview.md', note.join('\n\n'));
    await propose('Table.base', '# views\nfilters: "*a*"\n');
    await page.setViewportSize({ width: 1280, height: 900 });
    await arrive();
    await opened('Preview.md');
    await press('p');
    await see('Heavy.');
    const image = page.locator('.preview img');
    await eventually(async () =>
      expect(await image.evaluate((one: any) => [one.naturalWidth, one.width])).toEqual([60, 120]),
    );
    expect(
      await texts('.preview :is(dt, dd:not(:has(*)), .pill, mark, .callout p, .image)'),
    ).toEqual([
      ...['tags', 'veg', 'spring', 'version', '1.10', 'bright', '#todo'],
      ...['Frost tonight', expect.stringContaining('Cover them.')],
      ...['Image, not loaded: far · http://127.0.0.1:9/far.png', 'Embeds: Soil'],
    ]);
    expect(await page.locator('.preview').innerText()).toContain('line\nsecond line, see the soil');
    expect(await texts('.task')).toEqual(['✓', '', '/']);
    expect(await texts('.embedded')).toEqual([expect.not.stringContaining('Light.')]);
    expect(await violations()).toEqual([]);
    await press('j');
    await opened('Table.base');
    await press('p');
    await see('filters: "*a*"');

    const answer = await fetch(`${lettuce.url}/v1/admin/embeds/image?target=bed@2x.svg`, {
      headers: { authorization: `Bearer ${lettuce.adminToken}` },
    });
    expect(Object.fromEntries(answer.headers)).toMatchObject({
      'content-security-policy': "default-src 'none'; sandbox",
      'content-disposition': 'attachment',
    });
    save({ '.obsidian/icon.svg': svg });
    fs.symlinkSync('Art/bed@2x.svg', `${lettuce.vault}/link.svg`);
    const codes = [];
    for (const target of ['.obsidian/icon.svg', '../x.svg', 'link.svg', 'Soil', 'none.png']) {
      codes.push((await admin('GET', `/embeds/image?target=${target}`)).error.code);
    }
    expect(codes).toEqual([...Array(3).fill('invalidPath'), 'unsupportedFile', 'noteNotFound']);
  });
});

describe('a page that is out of sight', () => {
  it('shows a notification that names no note, once asked to', async () => {
    const { page } = person;
    // A headless browser has nowhere to show one, and its pages never lose the focus.
    await page.addInitScript(`
      document.hasFocus = () => false;
      window.Notification = class {
        static requestPermission = async () => 'granted';
        constructor(title, { body }) { window.notified = body; }
        close() {}
      }`);
    await arrive();
    await see('Nothing to review');
    await click('Notify me');
    await see('you will be notified');
    await propose('Secret.md', 'text\n');
    await eventually(async () =>
      expect(await page.evaluate('window.notified')).toBe('1 proposal waiting for review'),
    );
  });
});
