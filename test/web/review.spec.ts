import fs from 'node:fs';
import { eventually } from '../system/processes';
import { reviewer } from './reviewer';

const person = reviewer();
const { arrive, admin, asAgent, propose, pending, save, read, see } = person;
const { texts, button, click, press, opened, glance, violations } = person;

/** The second of a double press, sent from inside the page so that no delay can come between. */
const pressAgainWhen = (condition: string) =>
  person.page.evaluate(`new MutationObserver((_, observer) => {
    if (!(${condition})) return;
    observer.disconnect();
    dispatchEvent(new KeyboardEvent('keydown', { key: 'a' }));
  }).observe(document.body, { childList: true, subtree: true })`);

describe('reviewing one at a time', () => {
  it('opens the oldest on arrival, accepts it with a, and rejects the next with r', async () => {
    save({ 'Beans.md': 'Water them daily.\n', 'Peas.md': 'Sow in March.\n' });
    const id = await propose('Beans.md', 'Water them weekly.\n', 'They were drowning');
    await propose('Peas.md', 'Sow in May.\n');
    await arrive();
    await opened('Beans.md');
    expect(person.page.url()).toBe(`${person.lettuce.url}/#/review/${id}`);
    expect(await texts('.reason, del, ins')).toEqual(['They were drowning', 'daily', 'weekly']);

    await press('a');
    await opened('Peas.md');
    await glance();
    await press('r');
    await see('Nothing to review');
    expect(read('Beans.md')).toBe('Water them weekly.\n');
    expect(read('Peas.md')).toBe('Sow in March.\n');
  });

  it('shows what changed under a stale proposal, and refreshes it into one to accept', async () => {
    save({ 'Jobs.md': 'Dig the bed\nBuy twine\n' });
    await propose('Jobs.md', 'Dig the long bed\nBuy twine\n');
    await arrive();
    await opened('Jobs.md');
    save({ 'Jobs.md': 'Dig the bed\nBuy twine\nOil the shears\n' });
    await see('contentDrifted');
    expect(await texts('details ins')).toEqual(['Oil the shears']);
    expect(await texts('.actions button')).toEqual(['Reject r', 'Refresh f']);

    await click('Refresh');
    await see('Refreshed.');
    await opened('Jobs.md');
    await glance();
    await click('Accept');
    await see('Nothing to review');
    expect(read('Jobs.md')).toBe('Dig the long bed\nBuy twine\nOil the shears\n');
  });

  it('follows filing and withdrawal live, and never swaps a proposal under a key', async () => {
    await arrive();
    await see('Nothing to review');
    const first = await propose('First.md', 'one\n');
    await opened('First.md');
    await propose('Second.md', 'two\n');
    await see('Second.md');

    await asAgent('withdraw_proposal', { id: first });
    await see('no longer pending');
    expect(await texts('.list-row .path')).toEqual(['Second.md']);
    await glance();
    await press('a');
    await press('r');
    await press('j');
    await opened('Second.md');
    expect(await pending()).toEqual(['Second.md']);
  });

  it('accepts one proposal for a held key, and one for a double press', async () => {
    for (const name of ['A', 'B', 'C']) await propose(`Held ${name}.md`, 'text\n');
    await arrive();
    await opened('Held A.md');
    await person.page.keyboard.down('a');
    await opened('Held B.md');
    await glance();
    await person.page.keyboard.down('a');
    await person.page.keyboard.up('a');
    await glance();
    expect(await pending()).toEqual(['Held B.md', 'Held C.md']);

    await pressAgainWhen(
      `document.querySelector('article:has(.diff) h1')?.innerText == 'Held C.md'`,
    );
    await press('a');
    await see('only just opened');
    expect(await pending()).toEqual(['Held C.md']);
  });

  it('names the holder of a lock, and accepts only when told to override it', async () => {
    save({ 'Shed.md': 'Tidy.\n' });
    await propose('Shed.md', 'Very tidy.\n');
    const writer = await person.lettuce.key('night shift', 'write');
    await arrive();
    await opened('Shed.md');
    await person.lettuce.tool(writer, 'lock_note', { path: 'Shed.md' });
    await see('This note is locked by night shift');
    await press('a');
    await see('Not accepted: this note is locked by night shift');
    expect(read('Shed.md')).toBe('Tidy.\n');
    await click('Override the lock');
    await see('Nothing to review');
    expect(read('Shed.md')).toBe('Very tidy.\n');
  });

  it('says which links a move or a delete touches, and that the two overlap', async () => {
    save({ 'Slugs.md': 'Everywhere.\n', 'Diary.md': 'See [[Slugs]].\n' });
    await asAgent('move_note', { path: 'Slugs.md', newPath: 'Pests/Snails.md' });
    await asAgent('delete_note', { path: 'Slugs.md' });
    await arrive();
    await see('Links in 1 note will be rewritten');
    await see('Overlaps 1 other proposal');
    await press('j');
    await see('1 link in 1 file will be left dangling');
    expect(await texts('.warning-items .path')).toEqual(['Slugs.md', 'Diary.md']);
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
    await see('Index.md: “Plan” will lead to Home/Old/Plan.md');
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

  it('is previewed on a phone with its ranges, math, nested properties and wide table', async () => {
    const { page } = person;
    const cells = (cell: string) => `|${` ${cell} |`.repeat(8)}`;
    const note = [
      '---\nplot:\n  size: 1.10\n  beds:\n    - crop: kale\n    - crop: leek\n---',
      '5~10 days, or 15~20, ~~never~~ at $5 for **one** and $10 for two',
      '$a*b*c$ and $$\n\\{x\\} \\\\ *y*\n$$',
      '$$\na\n\n- **b**\n$$ **after**',
      '> [!note]\n> $$\n> c\n>\n> # d\n> $$',
      '- $$\n  e\n\n  **f**\n  $$',
      '$$ is never **closed**',
      [cells('Harvest'), cells('--:'), cells('1,234,567.89 kg')].join('\n'),
    ];
    await propose('Figures.md', note.join('\n\n'));
    await page.setViewportSize({ width: 360, height: 700 });
    await arrive();
    await click('Preview');
    await see('5~10 days, or 15~20, never at $5 for one and $10 for two');
    expect(await texts('.preview :is(del, strong, .math)')).toEqual([
      ...['never', 'one'],
      ...['$a*b*c$', '$$\n\\{x\\} \\\\ *y*\n$$'],
      ...['$$\na\n\n- **b**\n$$', 'after', '$$\nc\n\n# d\n$$', '$$\ne\n\n**f**\n$$', 'closed'],
    ]);
    expect(await texts('.properties .properties :is(dt, dd:not(:has(*)))')).toEqual([
      ...['size', '1.10', 'beds'],
      ...['crop', 'kale', 'crop', 'leek'],
    ]);
    expect((await page.locator('.preview td').first().boundingBox())!.height).toBeLessThan(40);
    expect((await page.locator('.preview .table').boundingBox())!.width).toBeLessThan(360);
    expect(await violations()).toEqual([]);
  });
});
