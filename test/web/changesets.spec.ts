import { reviewer } from './reviewer';

const person = reviewer();
const { arrive, asAgent, propose, pending, save, see } = person;
const { texts, click, press, opened, glance, violations } = person;
const read = (path: string) => person.lettuce.read(path);
const step = (tool: string, args: object) => ({ tool, arguments: args });
const write = (path: string, content: string) => step('write_note', { path, content });
const changeset = (changes: object[], reason?: string) =>
  asAgent('apply_changes', { changes, reason });

const SOWING = 'Sow the seeds two inches deep once the frost has gone.';
const PICKING = 'Pick every other day, or the pods turn to string.';

/** Proposes to move both paragraphs of a note into a new one, which gets only `kept`. */
function split(name: string, kept: string[], reason?: string) {
  save({ [`${name}.md`]: `Intro.\n\n${SOWING}\n\n${PICKING}\n` });
  const rest = write(`${name} care.md`, `${kept.join('\n\n')}\n`);
  return changeset([write(`${name}.md`, 'Intro.\n'), rest], reason);
}

describe('a changeset', () => {
  it('raises no alarm for a faithful split, and is accepted whole', async () => {
    await split('Beans', [SOWING, PICKING], 'Too long\n<b>Split</b> it');
    await arrive();
    await see('Moved to Beans care.md');
    await see('Moved from Beans.md');
    expect(await person.page.locator('.reason').innerText()).toBe('Too long\n<b>Split</b> it');
    expect(await texts('h1')).toEqual(['Creates Beans care.md, edits Beans.md']);
    expect(await texts('.file-list .path')).toEqual(['Beans.md', 'Beans care.md']);
    expect(await texts('.notice')).toEqual(['No text is lost: what leaves one note is in another']);

    await press('a');
    await see('Nothing to review');
    expect(read('Beans.md')).toBe('Intro.\n');
    expect(read('Beans care.md')).toBe(`${SOWING}\n\n${PICKING}\n`);
  });

  it('quotes the paragraph that a split drops, and marks it in the diff', async () => {
    await split('Peas', [SOWING]);
    await arrive();
    await see('Text is lost here');
    expect(await texts('.lost-text blockquote')).toEqual([PICKING]);
    expect(await texts('.passage.lost + .diff-line')).toEqual([PICKING]);
    expect((await texts('.moves-out')).join('')).toBe(SOWING);
    expect(await violations()).toEqual([]);
  });

  it('explains folders, attachments, redirects, headings and links', async () => {
    save({
      'Trip/map.png': 'x'.repeat(1500),
      'Old.md': 'Same.\n',
      'Kept.md': 'Same.\n\n## Plan\n',
      'Index.md': '[[Old]] and [[Kept#Plan]]\n',
      'Query.md': '```dataview\nLIST FROM [[Old]]\n```\n',
    });
    await changeset([
      step('move_note', { path: 'Trip/', newPath: 'Travel/' }),
      step('delete_note', { path: 'Old.md', redirectTo: 'Kept.md' }),
      step('rename_heading', { path: 'Kept.md', heading: 'Plan', newHeading: 'Route' }),
      write('Packing.md', 'See [[Tent]].\n'),
    ]);
    await arrive();
    await see('Attachment, 1.5 kB');
    expect(await texts('.notice :is(strong, li)')).toEqual([
      'No text is lost: what leaves one note is in another',
      '1 new link will lead nowhere',
      '“Tent” in Packing.md',
      'An old name will stay in 1 note',
      'Query.md',
      'Links in 1 note will be rewritten',
      'Index.md',
      'What the diffs do not show',
      'The folder Trip/ moves to Travel/',
      'Links to Old.md will lead to Kept.md',
      'In Kept.md, the heading “Plan” becomes “Route”, and links to it follow',
    ]);
  });

  it('names the file for which an accept is refused, and refreshes the whole', async () => {
    save({ 'Kale.md': 'Green\nTall\nHardy\n' });
    await changeset([write('Chard.md', 'Red\n'), write('Kale.md', 'Dark green\nTall\nHardy\n')]);
    // Without events, the page learns of the edit only from the refusal.
    await person.page.route('**/events', (route) => route.abort());
    await arrive();
    await see('Dark');
    save({ 'Kale.md': 'Green\nTall\nHardy\nBitter\n' });
    await press('a');
    await see('Not accepted: 1 file is stale');
    await see('What changed since');
    expect(await texts('[role=alert] .path')).toEqual(['Kale.md']);
    expect(await texts('.file-list li:has(.warning) .path')).toEqual(['Kale.md']);
    expect(await violations()).toEqual([]);

    await click('Refresh');
    await see('Refreshed.');
    await see('Dark');
    await glance();
    await click('Accept');
    await see('Nothing to review');
    expect([read('Chard.md'), read('Kale.md')]).toEqual([
      'Red\n',
      'Dark green\nTall\nHardy\nBitter\n',
    ]);
  });

  it('names every locked note before the locks are overridden', async () => {
    save({ 'Hoe.md': 'Blunt\n', 'Rake.md': 'Bent\n' });
    await changeset([write('Hoe.md', 'Blunt, old\n'), write('Rake.md', 'Bent, old\n')]);
    const writer = await person.lettuce.key('night shift', 'write');
    for (const path of ['Hoe.md', 'Rake.md'])
      await person.lettuce.tool(writer, 'lock_note', { path });
    await arrive();
    await see('Rake.md is locked too, by night shift');
    await press('a');
    await see('Not accepted: Hoe.md is locked by night shift');
    await click('Override the lock');
    await see('Nothing to review');
    expect(read('Rake.md')).toBe('Bent, old\n');
  });

  it('puts a real edit before routine ones, and loads only the diffs that are reached', async () => {
    const names = Array.from({ length: 200 }, (_, n) => `Seeds/${100 + n}.md`);
    save(Object.fromEntries(names.map((name) => [name, `${name} #old\n`])));
    await changeset([step('rename_tag', { tag: 'old', newTag: 'new' }), write('Aside.md', 'Hm\n')]);
    const fetched: string[] = [];
    person.page.on('request', (request) => {
      if (request.url().includes('/changes/')) fetched.push(request.url());
    });
    await arrive();
    await see('Tag only');
    expect((await texts('.file-head h2'))[0]).toBe('Aside.md');

    await person.page.locator('.file-list').evaluate((list) => list.scrollTo(0, list.scrollHeight));
    await click('290.md');
    const diff = person.page.locator('.file-diff', { hasText: 'Seeds/290.md' });
    await diff.locator('ins').waitFor();
    const [box, body] = [
      await diff.boundingBox(),
      await person.page.locator('.proposal-body').boundingBox(),
    ];
    expect(Math.abs(box!.y - body!.y)).toBeLessThan(30);
    expect(fetched.length).toBeLessThan(40);
  });

  it('is found by the filters, and counted by its files in a batch', async () => {
    save({ 'Weeds/Dock.md': 'Deep\n', 'Weeds/Nettle.md': 'Sharp\n' });
    await propose('Plain.md', 'text\n');
    await changeset(
      [write('Cleared.md', 'Done\n'), step('delete_note', { path: 'Weeds/' })],
      'Tidy',
    );
    await arrive();
    await opened('Plain.md');
    const { page } = person;
    for (const filter of [
      () => page.getByLabel('Folder').selectOption('Weeds'),
      () => page.getByLabel('Operation').selectOption('delete'),
      () => page.getByLabel('Search').pressSequentially('cleared tidy'),
    ]) {
      await filter();
      expect(await texts('.list-row .tag')).toEqual(['3 files']);
      await click('Show all');
    }

    await press('s');
    await see('Deletes 2 files.');
    await page.getByLabel('Select all').check();
    expect(await texts('.selection-bar p')).toEqual(['2 selected · 4 files · 2 to delete']);
    expect(await violations()).toEqual([]);
    await click('Accept 2');
    await see('This makes changes to 4 files, and deletes 2 of them.');
    await click('Accept 2 proposals');
    await see('Accepted 2 proposals.');
    expect(Object.keys(person.lettuce.notes())).not.toContain('Weeds/Dock.md');
  });
});

describe('a proposal of one note', () => {
  it('warns of links to a heading that it removes, and of new links to nothing', async () => {
    save({ 'Pond.md': '## Frogs\n', 'Walk.md': '[[Pond#Frogs]]\n' });
    await propose('Pond.md', '[[Newts]]\n');
    await arrive();
    await see('Links in 1 note will be left dangling');
    expect(await texts('.notice li')).toEqual(['Walk.md', '“Newts” in Pond.md']);
  });
});

describe('a review link', () => {
  it('opens its proposal on a phone, after signing in, from a later page of the queue', async () => {
    const older = await propose('Older.md', 'text\n');
    const { reviewUrl } = await split('Leeks', [SOWING, PICKING]);
    const { page } = person;
    await page.route('**/proposals?*', (route) =>
      route.continue({
        url: route
          .request()
          .url()
          .replace(/limit=\d+/, 'limit=1'),
      }),
    );
    await page.setViewportSize({ width: 360, height: 700 });
    await page.goto(reviewUrl);
    await page.getByLabel('admin token').fill(person.lettuce.adminToken);
    await press('Enter');
    await see('Moved to Leeks care.md');
    expect(await page.evaluate('document.documentElement.scrollWidth')).toBe(360);
    expect(await violations()).toEqual([]);
    await click('Accept');
    await opened('Older.md');
    expect(await pending()).toEqual(['Older.md']);
    expect(page.url()).toBe(`${person.lettuce.url}/#/review/${older}`);
  });

  it('says that its proposal is gone, and opens no other', async () => {
    const id = await propose('Withdrawn.md', 'text\n');
    await asAgent('withdraw_proposal', { id });
    await propose('Bystander.md', 'text\n');
    await arrive(`/review/${id}`);
    await arrive();
    await see('no longer pending');
    await propose('Latecomer.md', 'text\n');
    await see('Latecomer.md');
    await press('a');
    expect(await person.page.getByRole('article').count()).toBe(0);
    await click('Go to the queue');
    await opened('Bystander.md');
    expect(await pending()).toEqual(['Bystander.md', 'Latecomer.md']);
  });
});
