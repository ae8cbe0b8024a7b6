import { reviewer } from './reviewer';

const person = reviewer();
const { arrive, asAgent, propose, pending, see, click, press, opened, glance } = person;
const save = (files: Record<string, string>) => person.lettuce.save(files);
const read = (path: string) => person.lettuce.read(path);
const texts = (selector: string) => person.page.locator(selector).allTextContents();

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
