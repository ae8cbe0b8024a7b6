// Batches, undo, and finding one's way in a long queue.
import { eventually } from '../system/processes';
import { loseAnswer, numbered, reviewer, SCREENS } from './reviewer';

const person = reviewer();
const { arrive, admin, asAgent, propose, proposeAll, pending, save, read, see } = person;
const { texts, button, click, press, hold, opened, selectAll, violations } = person;
const append = (path: string, content: string) => asAgent('append_to_note', { path, content });

describe('a batch', () => {
  it('accepts a filtered stream together, and lists what was refused', async () => {
    await propose('Elsewhere.md', 'left alone\n');
    for (let n = 0; n < 12; n++) await propose(`Tags/${n}.md`, `#tag${n}\n`);
    save({ 'Tags/7.md': 'mine\n' });
    await arrive();
    await opened('Elsewhere.md');
    await press('s');
    await person.page.locator('.skim').getByLabel('Folder').selectOption('Tags');
    await see('#tag1');
    await selectAll();
    await propose('Tags/late.md', 'filed after the selection\n');
    await see('13 of 14 proposals');
    await click('Accept 12');
    await click('Accept 12 proposals');

    await see('Accepted 11 of 12 proposals');
    expect(await texts('.refused :is(.path, code)')).toEqual(['Tags/7.md', 'targetAlreadyExists']);
    expect(await pending()).toEqual(['Elsewhere.md', 'Tags/7.md', 'Tags/late.md']);
    expect([read('Tags/11.md'), read('Tags/7.md')]).toEqual(['#tag11\n', 'mine\n']);
  });

  it('accepts only the selection for a double press, not the open proposal too', async () => {
    await proposeAll(['Picked.md', 'Passed.md']);
    await arrive();
    await opened('Picked.md');
    for (const key of ['x', 'j']) await press(key);
    await opened('Passed.md');
    await person.page.evaluate(`new MutationObserver((_, observer) => {
      if (!document.body.innerText.includes('Accepted 1 proposal.')) return;
      observer.disconnect();
      dispatchEvent(new KeyboardEvent('keydown', { key: 'a' }));
    }).observe(document.body, { childList: true, subtree: true })`);
    await press('a');
    await click('Accept 1 proposal');
    await see('only just opened');
    expect(await pending()).toEqual(['Passed.md']);
  });

  it('asks before rejecting, and is not stopped by a second Enter', async () => {
    const ids = await proposeAll(['One.md', 'Two.md', 'Three.md']);
    const first = await hold(`**/${ids[0]}/reject`);
    await arrive();
    await opened('One.md');
    for (const key of ['x', 'j', 'x', 'r']) await press(key);
    await see('Only Undo in this tab');
    await press('Enter');
    expect(await pending()).toHaveLength(3);
    for (const key of ['r', 'Tab', 'Enter', 'Enter']) await press(key);
    await (await first()).continue();
    await see('Rejected 2 proposals.');
    expect(await pending()).toEqual(['Three.md']);
  });

  it('counts what the server did, though an answer is lost and the page is reloaded', async () => {
    const ids = await proposeAll(numbered('Cut', 6));
    await person.page.route(`**/${ids[1]}/accept`, async (route) => {
      await route.fetch();
      // The title follows the server's event, by which the page knows the outcome.
      await eventually(async () => expect(await person.page.title()).toBe('(4) Lettuce'));
      await route.abort();
    });
    const fourth = await hold(`**/${ids[3]}/accept`);
    await arrive();
    await selectAll();
    await click('Accept 6');
    await click('Accept 6 proposals');
    await (await fourth()).fetch();
    await see('3 of 6');
    await person.page.reload();
    await see('Accepted 3 of 6 proposals');
    await see('Nothing was done to the last 2.');
    expect(await texts('.unknown .path')).toEqual(['Cut/13.md']);
    expect(await pending()).toEqual(['Cut/14.md', 'Cut/15.md']);
  });

  it('says beforehand what will be refused, and keeps every outcome until dismissed', async () => {
    const notes = ['Rows', 'Done', 'Held', 'Elm'].map((name) => [`${name}.md`, 'One\n\nTwo\n']);
    save({ ...Object.fromEntries(notes), 'Safe/Pin.md': '', 'Index.md': '[[Elm]]\n' });
    await person.lettuce.key('Outsider', 'read', { Safe: 'hidden' });
    await asAgent('move_note', { path: 'Safe/Pin', newPath: 'Pin' });
    await asAgent('move_note', { path: 'Elm', newPath: 'Elms' });
    for (const path of ['Index', 'Rows']) await append(path, 'More');
    await propose('Rows.md', 'One row\n\nTwo\n');
    await append('Held', 'More');
    await propose('Done.md', 'One more\n\nTwo\n');
    const withdrawn = await propose('Withdrawn.md', 'text\n');
    await arrive();
    await selectAll();
    await asAgent('withdraw_proposal', { id: withdrawn });
    await admin('PUT', '/locks', { path: 'Held.md' });
    save({ 'Done.md': 'One more\n\nTwo\n' });
    await see('no longer in the list: Withdrawn.md');
    await click('Accept 7');
    await see(
      'This makes changes to 3 files. 4 proposals will be refused: 1 stale, 1 locked, 2 on a note that an earlier one changes.',
    );
    await see('Withdrawn.md is no longer pending');
    expect(await texts('dialog .notice.warning li')).toEqual([
      expect.stringMatching(/Pin.*Outsider/),
    ]);
    expect(await violations()).toEqual([]);
    await click('Accept 7 proposals');
    await see('Accepted 3 of 7 proposals');

    await click('Refresh 3');
    await click('Refresh 3 proposals');
    await see('Refreshed 2 of 3 proposals');
    await click('Close');
    await person.page.reload();
    await click('Show report');
    await see('Earlier: Accepted 3 of 7 proposals');
    await see('Locked by you');
    expect(await texts('.withdrawn .path')).toEqual(['Done.md']);
    expect(await texts('.refused li')).toEqual([
      'Index.md Refreshed since.',
      'Rows.md Refreshed since.',
      expect.stringContaining('Held.md softLocked'),
      'Done.md It is no longer pending.',
    ]);
    expect(await violations()).toEqual([]);
    await click('Dismiss');
    await button('Show report').waitFor({ state: 'detached' });
  });
});

describe('undo', () => {
  it.each(SCREENS)('takes back an accept, and then a batch, on a $screen', async (size) => {
    const [oak, ash, yew] = ['Oak', 'Ash', 'Yew'].map((name) => `${size.screen} ${name}.md`);
    save({ [oak!]: 'Old.\r\n', 'Wood.md': `[[${size.screen} Oak]]\n` });
    const before = person.lettuce.notes();
    await proposeAll([ash!, yew!]);
    await person.page.setViewportSize(size);
    await arrive();
    await selectAll();
    expect(await button('Undo').count()).toBe(0);
    await click('Reject 2');
    await click('Reject 2 proposals');
    await see('Nothing to review');
    await asAgent('move_note', { path: oak, newPath: `${size.screen} Oaks` });
    if (size.screen === 'phone') await click(oak!);
    await click('Accept');
    await see(`Accepted ${oak}`);
    expect(read('Wood.md')).toBe(`[[${size.screen} Oaks]]\n`);
    const stored = 'JSON.stringify([{ ...localStorage }, { ...sessionStorage }])';
    expect(await person.page.evaluate(stored)).not.toMatch(/Oak|Ash/);

    const undo = () => (size.screen === 'phone' ? click('Undo') : press('u'));
    await person.page.locator('.undo-bar [aria-busy=false]').waitFor();
    await undo();
    await opened(oak!);
    expect(person.lettuce.notes()).toEqual(before);
    await person.page.locator('.undo-bar:has-text("Rejected 2") [aria-busy=false]').waitFor();
    await undo();
    await click('Undo 2 proposals');
    await see('Undid 2 proposals.');
    expect([await pending(), await button('Undo').count()]).toEqual([[ash, yew, oak], 0]);
  });

  it('shows a refusal, can try again, and is not offered without a receipt', async () => {
    save({ 'Beet.md': 'Red.\n' });
    await append('Beet', 'Round.');
    const huge = await propose('Huge.md', 'text\n');
    await person.page.route(`**/${huge}/accept`, (route) => route.continue({ postData: '{}' }));
    await arrive();
    await opened('Beet.md');
    await press('a');
    await opened('Huge.md');
    await button('Undo').waitFor();
    await click('Accept');
    await see('Nothing to review');
    await person.page.locator('.undo-bar, .working').first().waitFor({ state: 'detached' });
    await press('u');
    await see('No undo was kept');

    save({ 'Beet.md': 'Mine.\n' });
    await click('Undo');
    await see('Not undone: Beet.md');
    await see('contentDrifted');
    expect([read('Beet.md'), await violations()]).toEqual(['Mine.\n', []]);
    save({ 'Beet.md': 'Red.\nRound.\n' });
    await person.page.route('**/undo', loseAnswer);
    await click('Try again');
    await opened('Beet.md');
    expect([read('Beet.md'), read('Huge.md')]).toEqual(['Red.\n', 'text\n']);
  });
});

describe('a long queue', () => {
  it('goes on from where a proposal stood before it was refreshed', async () => {
    save({ 'Middle.md': 'One\n\nTwo\n' });
    await propose('First.md', 'text\n');
    const id = await propose('Middle.md', 'One more\n\nTwo\n');
    await proposeAll(['Next.md', 'Last.md']);
    save({ 'Middle.md': 'One\n\nTwo\n\nThree\n' });
    await arrive(`/review/${id}`);
    await arrive();
    await click('Refresh');
    await see('Refreshed.');
    await click('Accept');
    await opened('Next.md');
  });

  it('is scrolled, searched and filtered by keyboard, and found again as it was left', async () => {
    const { page } = person;
    await proposeAll(numbered('Row', 16));
    await arrive();
    await opened('Row/10.md');
    for (const key of ['x', '/', '2', 'Escape']) await press(key);
    await see('Selected, but no longer in the list: Row/10.md');
    expect(await page.getByLabel('Search').inputValue()).toBe('2');
    await click('Show all');
    await see('1 selected');
    await page.getByLabel('Folder').focus();
    for (const key of ['Escape', 's']) await press(key);
    await page.locator('.skim .diff').first().waitFor();
    await press('Space');
    await eventually(async () =>
      expect(await page.locator('.skim-list').evaluate((list) => list.scrollTop)).toBeGreaterThan(
        300,
      ),
    );

    const card = page.locator('.skim-card', { hasText: 'Row/21.md' });
    await card.locator('.diff').scrollIntoViewIfNeeded();
    await card.getByRole('button').evaluate((title: any) =>
      title.addEventListener('click', () => {
        title.ownerDocument.defaultView.leftAt = title.getBoundingClientRect().y;
      }),
    );
    await card.getByRole('button').click();
    await opened('Row/21.md');
    await page.goBack();
    const leftAt = await page.evaluate<number>('leftAt');
    await eventually(async () =>
      expect((await card.getByRole('button').boundingBox())!.y).toBeCloseTo(leftAt, -1),
    );
    expect(await card.getAttribute('data-open')).toBe('true');

    await page.setViewportSize({ width: 740, height: 340 });
    expect((await page.locator('.skim-list').boundingBox())!.height).toBeGreaterThan(180);
  });
});
