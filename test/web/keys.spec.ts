import fs from 'node:fs';
import path from 'node:path';
import { listed } from '../system/lettuce';
import { loseAnswer, numbered, reviewer } from './reviewer';

const person = reviewer();
const { arrive, admin, save, see, texts, button, ofKey, click, visit, hold, violations } = person;
const { gone, comeBack } = person;

const inVault = (name: string) => path.join(person.lettuce.vault, name);
const move = (from: string, to: string) => fs.renameSync(inVault(from), inVault(to));
const choose = (entry: string, name: string) =>
  person.page
    .getByRole('group', { name: entry, exact: true })
    .getByRole('button', { name })
    .click();
const confirm = () =>
  person.page.getByRole('dialog').getByRole('button', { name: 'Show', exact: true }).click();
const keyNamed = async (label: string) =>
  (await admin('GET', '/keys')).keys.find((key: any) => key.label === label);
const readings = (key: string, ...notes: string[]) =>
  Promise.all(
    notes.map(async (note) => (await person.lettuce.tool(key, 'read_note', { path: note })).status),
  );

afterEach(async () => {
  for (const { label } of (await admin('GET', '/keys')).keys) {
    if (label !== 'scribe') await admin('DELETE', `/keys/${label}`);
  }
});

it('points to a renamed hidden folder, and shows it only after Show is confirmed', async () => {
  const { page } = person;
  save({ 'Journal/Monday.md': 'Rain all day.\n', 'Plan.md': '' });
  const key = await person.lettuce.key('Diarist', 'propose', { Journal: 'hidden' });
  await arrive();
  await page.getByRole('link', { name: 'Skim' }).waitFor();
  move('Journal', 'Diary');
  await visit('Choose what stays hidden');
  await see('Came from Journal, which was hidden.');
  await see('Journal (dormant: no such folder now)');
  expect(await violations()).toEqual([]);

  await ofKey('Diarist', 'Folders').click();
  await see('The rule for Journal is dormant');
  await see('Sees 1 of 2 notes');
  await page.getByRole('dialog').getByLabel('Mode').selectOption('write');
  await click('Save rules');
  await see('Saved the rules of Diarist.');
  expect((await keyNamed('Diarist')).rules).toEqual(listed({ Journal: 'hidden' }));

  await choose('Diary', 'Show');
  await see('Diary, with 1 note');
  await see('The key can then read it, and change it without review.');
  await see('Sees 2 of 2 notes');
  await person.press('Enter');
  await choose('Diary', 'Keep hidden');
  await see('Kept hidden: 1 item');
  await gone(/Still hidden: /);
  await page.locator('.banner').waitFor({ state: 'detached' });
  expect(await readings(key, 'Plan', 'Diary/Monday')).toEqual([200, 403]);

  await page.getByText('Kept hidden: 1 item').click();
  await choose('Diary', 'Show');
  const request = await hold('**/keys/Diarist');
  await confirm();
  await loseAnswer(await request());
  await see('Showed Diary to Diarist.');
  await gone('Kept hidden');
  expect(await readings(key, 'Diary/Monday')).toEqual([200]);

  await ofKey('Diarist', 'Folders').click();
  await click('Remove this rule');
  await click('Save rules');
  await gone('dormant');
  await see('Saved the rules of Diarist.');
  expect((await keyNamed('Diarist')).rules).toEqual([]);
});

it('shows many at once on a phone, but none that turned up after the question', async () => {
  const { page } = person;
  const days = numbered('Safe', 12);
  const secrets = [...days, 'Safe/Late.md'].map((note) => [note, `The secret of ${note}\n`]);
  save({ ...Object.fromEntries(secrets), 'Open/Door.md': '' });
  const key = await person.lettuce.key('Outsider', 'read', { Safe: 'hidden' });
  for (const day of days) move(day, day.replace('Safe', 'Open'));
  await page.setViewportSize({ width: 360, height: 700 });
  await arrive();
  await visit('Agents');
  await see('Still hidden: 12 items');
  expect(await page.evaluate('document.documentElement.scrollWidth')).toBe(360);

  await choose('All that is still hidden', 'Show all');
  await see('Show 12 items to Outsider?');
  expect(await violations()).toEqual([]);
  move('Safe/Late.md', 'Open/Late.md');
  await comeBack();
  await see('Still hidden: 13 items');
  await confirm();
  await see(/Still hidden: 1 item$/);
  expect(await readings(key, 'Open/10', 'Open/21', 'Open/Late')).toEqual([200, 200, 403]);
});

it('does not save over a rule that was added while the dialog was open', async () => {
  save({ 'Bills/May.md': '' });
  await person.lettuce.key('Clerk');
  await arrive();
  await visit('Agents');
  await ofKey('Clerk', 'Folders').click();
  await admin('PATCH', '/keys/Clerk', { rules: listed({ Bills: 'hidden' }) });
  await click('Save rules');
  await see('have changed. Nothing was saved.');
  expect((await keyNamed('Clerk')).rules).toEqual(listed({ Bills: 'hidden' }));
});

it('labels a key by what it can do, not by its mode alone', async () => {
  const { page } = person;
  save({ 'Inbox/Idea.md': '' });
  await arrive();
  await visit('Agents');
  await page.getByLabel('Label').fill('Jotter');
  await page.getByLabel('Mode').selectOption('read');
  await see('cannot write');
  await click('Choose folders');
  await page.getByLabel('Access to Inbox').selectOption('write');
  await click('Use these rules');
  await see('In part of the vault, its writes change your notes at once, with no review.');
  expect((await texts('.new-key')).join()).not.toMatch(/reads only|cannot write/i);
  await click('Create key');
  await click('Done');
  await page.getByRole('heading', { name: 'Jotter Writes live in some folders' }).waitFor();
});

it("hands over a revoked key's proposals only when the box is ticked for that label", async () => {
  const { page, lettuce } = person;
  const old = await lettuce.key('Heir');
  const id = await lettuce.propose(old, 'write_note', { path: 'Will.md', content: 'All.\n' });
  await admin('DELETE', '/keys/Heir');
  await arrive();
  await visit('Agents');
  const label = page.getByLabel('Label', { exact: true });
  await label.fill('heir');
  await see('A revoked key with this label left 1 pending proposal.');
  await page.getByLabel('Take over').check();
  await label.fill('Heir ');
  expect(await page.getByLabel('Take over').isChecked()).toBe(false);
  expect(await button('Create key').isDisabled()).toBe(true);
  expect(await violations()).toEqual([]);

  await page.getByLabel('Take over').check();
  await click('Create key');
  const key = await page.locator('.copyable pre').first().innerText();
  expect((await lettuce.tool(key, 'list_my_proposals', {})).body.proposals).toMatchObject([{ id }]);
  await click('Done');
});
