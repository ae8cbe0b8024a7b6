import fs from 'node:fs';
import { eventually } from '../system/processes';
import { loseAnswer, numbered, reviewer } from './reviewer';

const person = reviewer();
const { arrive, admin, asAgent, propose, proposeAll, pending, save, see } = person;
const { texts, button, click, press, hold, opened, glance, violations } = person;
const read = (path: string) => person.lettuce.read(path);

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
    await see('Links in 1 note will be left dangling');
    expect(await texts('.notice .path')).toEqual(['Diary.md']);
  });
});

describe('reviewing many', () => {
  it('accepts a filtered stream together, and lists what was refused', async () => {
    await propose('Elsewhere.md', 'left alone\n');
    for (let n = 0; n < 45; n++) await propose(`Tags/${n}.md`, `#tag${n}\n`);
    save({ 'Tags/7.md': 'mine\n' });
    await arrive();
    await opened('Elsewhere.md');
    await press('s');
    await person.page.locator('.skim').getByLabel('Folder').selectOption('Tags');
    await see('#tag1');
    await person.page.getByLabel('Select all').check();
    await propose('Tags/late.md', 'filed after the selection\n');
    await see('46 of 47 proposals');
    await click('Accept 45');
    await click('Accept 45 proposals');

    await see('Accepted 44 of 45 proposals');
    expect(await texts('.refused :is(.path, code)')).toEqual(['Tags/7.md', 'targetAlreadyExists']);
    expect(await pending()).toEqual(['Elsewhere.md', 'Tags/7.md', 'Tags/late.md']);
    expect([read('Tags/44.md'), read('Tags/7.md')]).toEqual(['#tag44\n', 'mine\n']);
  });

  it('accepts only the selection for a double press, not the open proposal too', async () => {
    for (const name of ['Picked', 'Passed']) await propose(`${name}.md`, 'text\n');
    await arrive();
    await opened('Picked.md');
    for (const key of ['x', 'j']) await press(key);
    await opened('Passed.md');
    await pressAgainWhen(`document.body.innerText.includes('Accepted 1 proposal.')`);
    await press('a');
    await click('Accept 1 proposal');
    await see('only just opened');
    expect(await pending()).toEqual(['Passed.md']);
  });

  it('asks before rejecting a selection', async () => {
    for (const name of ['One', 'Two', 'Three']) await propose(`${name}.md`, 'text\n');
    await arrive();
    await opened('One.md');
    for (const key of ['x', 'j', 'x', 'r']) await press(key);
    await see('cannot be undone');
    await press('Enter');
    expect(await pending()).toHaveLength(3);
    await press('r');
    await click('Reject 2 proposals');
    await see('Rejected 2 proposals.');
    expect(await pending()).toEqual(['Three.md']);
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
