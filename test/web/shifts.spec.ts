// The page while the network, the queue or the vault changes under it.
import fs from 'node:fs';
import { eventually } from '../system/processes';
import { startRelay } from './relay';
import { loseAnswer, numbered, reviewer, SCREENS } from './reviewer';

const person = reviewer();
const { arrive, asAgent, propose, proposeAll, pending, save, see } = person;
const { texts, button, click, press, hold, opened, selectAll, violations } = person;

let relay: Awaited<ReturnType<typeof startRelay>>;
beforeAll(async () => (relay = await startRelay(person.lettuce.url)));
afterEach(() => relay.restore());
afterAll(() => relay.stop());

/** Moves the page's clock on, in steps, until it shows this. */
const seeInTime = (text: string) =>
  eventually(async () => {
    await person.page.clock.fastForward(5000);
    expect(await person.page.getByText(text).count()).toBeGreaterThan(0);
  });

describe.each(SCREENS)('on a $screen', ({ screen, width, height }) => {
  beforeEach(() => person.page.setViewportSize({ width, height }));

  it('gives up on a silent connection in a batch, and finds out how far that came', async () => {
    const paths = numbered(`Silent ${screen}`, 4);
    const ids = await proposeAll(paths);
    const second = await hold(`**/${ids[1]}/accept`);
    person.origin = relay.url;
    await person.page.clock.install();
    await arrive();
    await selectAll();
    await click('Accept 4');
    await click('Accept 4 proposals');
    const request = await second();
    relay.silence();
    await request.continue();

    await seeInTime('Lettuce is not answering');
    await seeInTime('1 of 4. No answer yet to the next. Asking the server what happened');
    relay.restore();
    await see('Accepted 1 of 4 proposals');
    await see('Nothing was done to the last 3.');
    await person.page.getByText('Lettuce is not answering').waitFor({ state: 'detached' });
    expect(await pending()).toEqual(paths.slice(1));
  });

  it('names a proposal whose request was lost, and does not count it', async () => {
    const paths = numbered(`Lost ${screen}`, 3);
    const ids = await proposeAll(paths);
    await person.page.route('**/events', (route) => route.abort());
    await person.page.route(`**/${ids[1]}/accept`, async (route) => {
      await asAgent('withdraw_proposal', { id: ids[1] });
      await route.abort();
    });
    await arrive();
    await selectAll();
    await click('Accept 3');
    await click('Accept 3 proposals');
    await see('Accepted 2 of 3 proposals');
    expect(await texts('.unknown .path')).toEqual([paths[1]]);
    expect(paths.filter((path) => path in person.lettuce.notes())).toEqual([paths[0], paths[2]]);
  });

  it('keeps the notice of a withdrawal up, however much later the next one comes', async () => {
    const path = `Withdrawn ${screen}.md`;
    const id = await propose(path, 'first\n');
    await person.page.clock.install();
    await arrive();
    await opened(path);
    await asAgent('withdraw_proposal', { id });
    await see('This proposal is no longer pending');
    await person.page.clock.fastForward(5000);
    await propose(path, 'second\n');
    await see('scribe has a newer one');
    await press('a');
    expect([await button('Accept').count(), await pending()]).toEqual([0, [path]]);
    await click('Open the newer proposal');
    await see('second');
  });
});

describe('the page', () => {
  it('replaces an event stream that has gone silent', async () => {
    person.origin = relay.url;
    await person.page.clock.install();
    await arrive();
    await see('Nothing to review');
    await propose('Heard.md', 'text\n');
    await opened('Heard.md');
    await eventually(() => expect(relay.silenceRoute('/events')).toBe(1));
    await propose('Unheard.md', 'text\n');
    const again = person.page.waitForRequest('**/events');
    await person.page.clock.fastForward(36_000);
    await again;
    await see('Unheard.md');
  });

  it('waits for an accept for as long as the worker is busy, and can then undo it', async () => {
    const [id] = await proposeAll(['Slow.md']);
    const accept = await hold(`**/${id}/accept`);
    await person.page.route('**/reconcile', (route) => route.abort());
    await person.page.clock.install();
    await arrive();
    await opened('Slow.md');
    await press('a');
    const request = await accept();
    const asked = person.page.waitForRequest('**/reconcile');
    await person.page.clock.fastForward(36_000);
    await asked;
    await request.continue();
    await click('Undo');
    await see('Undone. Slow.md is pending again.');
    expect('Slow.md' in person.lettuce.notes()).toBe(false);
  });

  it('says that it does not know what became of one accept, and offers no undo', async () => {
    const [id] = await proposeAll(['Unsure.md', 'Bystander.md']);
    await person.page.route('**/events', (route) => route.abort());
    await person.page.route(`**/${id}/accept`, loseAnswer);
    await arrive();
    await opened('Unsure.md');
    await press('a');
    await see('It is not known whether Unsure.md was accepted');
    expect([await button('Undo').count(), await button('Accept').count()]).toEqual([0, 0]);
  });

  it('notifies when the queue grows out of sight, names no note, and skips an amend', async () => {
    const { page } = person;
    // A headless browser has nowhere to show one, and its pages never lose the focus.
    await page.addInitScript(`
      document.hasFocus = () => false;
      window.notified = [];
      window.Notification = class {
        static requestPermission = async () => 'granted';
        constructor(title, { body }) { notified.push(body); }
        close() {}
      }`);
    const notified = (...bodies: string[]) =>
      eventually(async () => expect(await page.evaluate('notified')).toEqual(bodies));
    await arrive();
    await see('Nothing to review');
    await click('Notify me');
    await see('you will be notified');
    const id = await propose('Secret.md', 'text\n');
    await notified('1 proposal waiting for review');
    await asAgent('append_to_note', { path: 'Secret.md', content: 'more', amend: id });
    await see('has a newer one');
    await propose('Other.md', 'text\n');
    await notified('1 proposal waiting for review', '2 proposals waiting for review');
  });

  it('says what a start would, when a fresh checkout has replaced the vault', async () => {
    const { vault, http, ready } = person.lettuce;
    fs.renameSync(vault, `${vault}-old`);
    try {
      fs.mkdirSync(vault);
      save({ 'Cloned.md': '' });
      await arrive();
      await see(`restored or cloned, run: lettuce adopt "${vault}" --from "${vault}"`);
      expect((await texts('.banner')).join()).not.toContain('is down');
      expect(JSON.stringify((await http('GET', '/health')).body)).not.toContain(vault);
    } finally {
      fs.rmSync(vault, { recursive: true });
      fs.renameSync(`${vault}-old`, vault);
      await ready();
    }
  });
});

describe('a review link', () => {
  it('opens its proposal on a phone, after signing in, from a later page of the queue', async () => {
    const older = await propose('Older.md', 'text\n');
    const { reviewUrl } = await asAgent('write_note', { path: 'Leeks.md', content: 'Sow.\n' });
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
    await opened('Leeks.md');
    await click('Accept');
    await opened('Older.md');
    expect(await pending()).toEqual(['Older.md']);
    expect(page.url()).toBe(`${person.lettuce.url}/#/review/${older}`);
  });

  it('leads to its agent’s pending proposals after an amend, and opens none', async () => {
    const { lettuce, page } = person;
    const other = await lettuce.key('other');
    await lettuce.propose(other, 'write_note', { path: 'Foreign.md', content: 'text\n' });
    const { id, reviewUrl } = await asAgent('write_note', { path: 'Draft.md', content: 'one\n' });
    await asAgent('append_to_note', { path: 'Draft.md', content: 'two', amend: id });
    await page.goto(reviewUrl);
    await see('Sign in to Lettuce');
    await arrive();
    await see('scribe has 1 pending proposal');
    await propose('Latecomer.md', 'text\n');
    await see('scribe has 2 pending proposals');
    await press('a');
    expect(await texts('.own-proposals .path, article')).toEqual(['Latecomer.md', 'Draft.md']);
    expect(await violations()).toEqual([]);
    await click('Draft.md');
    await opened('Draft.md');
    expect(await pending()).toHaveLength(3);
  });
});
