import { step } from '../system/lettuce';
import { eventually } from '../system/processes';
import { reviewer } from './reviewer';

const person = reviewer();
const { arrive, asAgent, propose, pending, save, read, see } = person;
const { texts, click, press, opened, glance, violations } = person;
const write = (path: string, content: string) => step('write_note', { path, content });
const changeset = (changes: object[], reason?: string) =>
  asAgent('apply_changes', { changes, reason });

const attach = (path: string, content: object) => step('write_attachment', { path, ...content });
const tick = (name: string) =>
  person.page.locator('.file-diffs').getByLabel(`Tick ${name}`).check();
const svg = (width: number, inside = '') =>
  `<svg xmlns="http://www.w3.org/2000/svg" width="${width}" height="20">\n${inside}</svg>\n`;
const widthsOf = (selector: string) =>
  person.page.locator(selector).evaluateAll((all) => all.map((one: any) => one.naturalWidth));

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
    expect(await texts('.warning-items blockquote')).toEqual([PICKING]);
    expect(await texts('.passage.lost + .diff-line')).toEqual([PICKING]);
    expect((await texts('.moves-out')).join('')).toBe(SOWING);
    expect(await violations()).toEqual([]);
  });

  it('shows both versions of text that changes as it moves, and goes to its line', async () => {
    const filler = Array.from({ length: 500 }, (_, n) => `Entry ${n}\n`).join('');
    const balance = (sum: number) => `The balance at the end of the year was ${sum}.`;
    save({ 'Books.md': `Accounts.\n\n${balance(-450)}\n` });
    await changeset([
      write('Books.md', 'Accounts.\n'),
      write('Year.md', `${filler}${balance(450)}\n${filler}`),
    ]);
    await arrive();
    await see('apart from what is marked');
    expect(await texts('.version blockquote')).toEqual([balance(-450), balance(450)]);
    expect(await texts('.version .differs')).toEqual(['-']);
    expect(await texts('.moves-out .differs')).toEqual(['-']);
    expect(await person.page.getByText('No text is lost').count()).toBe(0);
    expect(await violations()).toEqual([]);

    await press('p');
    await click('Year.md, line 501');
    const line = person.page.locator('.diff-line[aria-current]');
    expect(await line.textContent()).toBe(balance(450));
    await eventually(async () => {
      const { y } = (await line.boundingBox())!;
      expect(Math.abs(y - 400)).toBeLessThan(100);
    });
  });

  it('shows pictures before and after, text as a diff, and runs no script', async () => {
    save({ 'Art/plan.svg': svg(30), 'Art/yield.csv': 'kale,3\nleek,5\n' });
    await changeset([
      attach('Art/plan.svg', { text: svg(60, '<script>throw new Error("ran")</script>\n') }),
      attach('Art/yield.csv', { text: 'kale,4\nleek,5\n' }),
      attach('Art/page.html', { text: '<img src="/gone" onerror="throw 1">\n' }),
      attach('Art/song.mp3', { base64: Buffer.alloc(2500).toString('base64') }),
    ]);
    await person.page.setViewportSize({ width: 1280, height: 1100 });
    await arrive();
    await see('Attachment, 2.5 kB');
    await see('cannot be shown');
    await eventually(async () => expect(await widthsOf('.proposal img')).toEqual([30, 60]));
    await eventually(async () =>
      expect((await texts('ins')).sort()).toEqual([
        ...['4', '60', '<img src="/gone" onerror="throw 1">'],
        '<script>throw new Error("ran")</script>',
      ]),
    );
    expect(await violations()).toEqual([]);
  });

  it('previews a note with the files that move with it, and those that it adds', async () => {
    save({ 'Tour/Day.md': '![](img/a.svg) ![[Tour/img/a.svg]]\n', 'Tour/img/a.svg': svg(30) });
    await person.lettuce.ready();
    await changeset([
      step('move_note', { path: 'Tour/', newPath: 'Old/Tour 1/' }),
      step('append_to_note', { path: 'Old/Tour 1/Day.md', content: '![[b.svg]] ![[Night]]' }),
      attach('b.svg', { text: svg(40) }),
      write('Night.md', 'Stars\n'),
    ]);
    await person.page.setViewportSize({ width: 1280, height: 1100 });
    await arrive();
    await click('Preview');
    await person.page.locator('.embedded').getByText('Stars').waitFor();
    await eventually(async () => expect(await widthsOf('.preview img')).toEqual([30, 30, 40]));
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
      '1 new link will lead nowhere',
      'Packing.md, line 1: “Tent”',
      'An old name stays in 1 file, where Lettuce does not rewrite it',
      'Query.md: “Old”',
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

  it('shows a change that many files share once, after the file that differs', async () => {
    const names = Array.from({ length: 40 }, (_, n) => `Plots/${100 + n}.md`);
    save(Object.fromEntries(names.map((name) => [name, `${name} is sown in March.\n`])));
    const month = (name: string) => (name === 'Plots/131.md' ? 'May' : 'April');
    await changeset(names.map((name) => write(name, `${name} is sown in ${month(name)}.\n`)));
    await arrive();
    await eventually(async () => expect(await texts('ins')).toEqual(['May', 'April']));
    expect(await texts('.file-group > .file-head h2')).toEqual([expect.stringMatching(/39 notes/)]);

    await person.page.getByText('List the 39 files').click();
    await click('Plots/105.md');
    await see('Plots/105.md is sown');
    await tick('Plots/105.md');
    expect(await violations()).toEqual([]);
    await click('Untick 1');
    await tick((await texts('.file-group > .file-head h2'))[0]!);
    await click('Review separately');
    await see('Another proposal in the queue has the other file.');
    await person.page.getByRole('heading', { name: '39 files' }).waitFor();
  });

  it('is split by keyboard, takes no accept while files are ticked, and shows a refusal', async () => {
    save({ 'Left.md': 'L\n', 'Right.md': 'R\n' });
    const move = (path: string, newPath: string) => step('move_note', { path, newPath });
    const swap = [move('Left', 'Spare'), move('Right', 'Left'), move('Spare', 'Right')];
    await changeset([...swap, write('Wanted.md', 'Yes\n')]);
    await arrive();
    await see('Yes');
    await click('Wanted.md');
    for (const key of ['t', 'a']) await press(key);
    await see('Files are ticked');
    await press('v');
    await person.page.getByRole('heading', { level: 1, name: /^(Creates )?Wanted.md$/ }).waitFor();
    await see('Yes');
    await glance();
    await press('a');
    await person.page.getByRole('heading', { name: '2 files' }).waitFor();
    expect([read('Wanted.md'), read('Left.md')]).toEqual(['Yes\n', 'L\n']);

    // One half of a swap cannot stand without the other.
    await person.page.locator('.file-list input').first().press('Space');
    await press('v');
    await see('Not split');
    expect(await pending()).toHaveLength(1);
  });

  it('has its stale files set aside on a phone, so that the rest can be accepted', async () => {
    save({ 'Mint.md': 'Spreads\n' });
    await changeset([
      write('Mint.md', 'Spreads fast\n'),
      write('Sage.md', 'Grey\n'),
      write('Dill.md', 'Tall\n'),
    ]);
    save({ 'Mint.md': 'Gone\n' });
    await person.page.setViewportSize({ width: 360, height: 700 });
    await arrive();
    await click('Set the stale files aside');
    await person.page.getByRole('heading', { name: '2 files' }).waitFor();
    expect(await person.page.evaluate('document.documentElement.scrollWidth')).toBe(360);
    await click('Accept');
    await see('Accepted');
    expect([read('Sage.md'), read('Mint.md')]).toEqual(['Grey\n', 'Gone\n']);
    expect(await pending()).toEqual(['Mint.md']);
  });

  it('loads only the diffs that are reached', async () => {
    const names = Array.from({ length: 100 }, (_, n) => `Seeds/${100 + n}.md`);
    await changeset(names.map((name) => write(name, `Packet ${name}\n`)));
    const fetched: string[] = [];
    person.page.on('request', (request) => {
      if (request.url().includes('/changes/')) fetched.push(request.url());
    });
    await arrive();
    await see('Packet Seeds/100.md');
    await person.page.locator('.file-list').evaluate((list) => list.scrollTo(0, list.scrollHeight));
    await click('190.md');
    const diff = person.page.locator('.file-diff', { hasText: 'Seeds/190.md' });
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
    await see('1 link in 1 file will be left dangling');
    expect((await texts('.notice li')).slice(-2)).toEqual([
      'Walk.md: “Pond#Frogs”',
      'Pond.md, line 1: “Newts”',
    ]);
    await click('Pond.md, line 1');
    expect(await texts('.diff-line[aria-current]')).toEqual(['[[Newts]]']);
  });
});
