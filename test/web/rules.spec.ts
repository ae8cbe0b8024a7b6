// The four rules that docs/review.md names, each at two widths.
import { eventually } from '../system/processes';
import { doubleTap, loseAnswer, numbered, reviewer } from './reviewer';

const person = reviewer();
const { arrive, admin, propose, proposeAll, pending, save, see, texts } = person;
const { button, ofKey, click, press, visit, hold, opened, violations } = person;
const { gone, comeBack } = person;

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
