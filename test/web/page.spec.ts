import { doubleTap, reviewer } from './reviewer';

const person = reviewer({ withOAuth: true });
const { arrive, admin, propose, save, see, texts, button } = person;
const { ofKey, click, press, visit, hold, opened, violations } = person;

describe('the page', () => {
  it('turns down a wrong token, and stays signed in with the right one', async () => {
    await arrive('token=wrong');
    await see('The server does not know that token.');
    expect(await violations()).toEqual([]);
    await person.page.getByLabel('admin token').fill(person.lettuce.adminToken);
    await press('Enter');
    await see('Nothing to review');
    await person.page.reload();
    await see('Nothing to review');
  });

  it('says when the server is out of reach, and catches up once it is back', async () => {
    await person.page.route(/\/(health|v1)/, (route) => route.abort());
    await arrive();
    await see('Lettuce is not answering');
    await propose('Meanwhile.md', 'text\n');
    await person.page.unrouteAll();
    await opened('Meanwhile.md');
  });

  it('keeps hostile text as text, in the diff and in the preview', async () => {
    const html = '<img src="http://127.0.0.1:9/a.png" onerror="document.title=1">';
    const note = [
      html,
      '<script>document.title=1</script>',
      '![pixel](http://127.0.0.1:9/b.png) [link](javascript:document.title=1)',
      'pay \u202Eevil\u202C and zero\u200Bwidth &#x202E;',
    ].join('\n\n');
    await propose("Tom & 'Jerry'\u202E.md", note, html);
    await arrive();
    await opened('Jerry');
    await see('Invisible characters are added');

    const article = person.page.getByRole('article');
    expect(await texts('.reason')).toEqual([html]);
    for (const view of ['.diff', '.preview .image']) {
      await article.locator(view).waitFor();
      const text = await article.locator('.change').innerText();
      expect(text.split(html)).toHaveLength(2);
      expect(text).toContain('zeroZWSPwidth');
      expect(await person.page.locator('body').innerText()).not.toMatch(/[\u202E\u202C\u200B]/);
      expect(await article.locator('img, script, a, [src], [href]').count()).toBe(0);
      await press('p');
    }
    expect(await person.page.title()).toBe('(1) Lettuce');
  });

  it('creates, schedules, rotates and revokes a key, and releases a lock', async () => {
    const { page, lettuce } = person;
    const works = async (token: string) => (await lettuce.tool(token, 'list_tags', {})).status;
    const copy = async (what: string) => {
      await click(`Copy ${what}`);
      await see('Copied');
      return page.evaluate<string>('navigator.clipboard.readText()');
    };
    const row = (name: string) => page.getByRole('group', { name: 'Tag curator' }).getByText(name);
    lettuce.save({ 'R&D.md': 'text\n' });
    await admin('PUT', '/locks', { path: 'R&D.md' });
    await arrive();
    await visit('Agents');

    await page.getByLabel('Label').fill('Tag curator');
    await click('Create key');
    await click('Cursor');
    const { url, headers } = JSON.parse(await copy('configuration')).mcpServers.lettuce;
    const first = headers.Authorization.replace('Bearer ', '');
    expect([url, await works(first)]).toEqual([`${lettuce.url}/mcp`, 200]);
    expect(await violations()).toEqual([]);
    await click('Done');

    await row('Schedule').click();
    await page.getByLabel('Every').fill('30m');
    await click('Save schedule');
    await see('Refreshes every 30m');
    expect(await violations()).toEqual([]);

    await row('Rotate').click();
    await click('Rotate key');
    const second = await copy('key');
    await see('claude mcp remove --scope user lettuce');
    expect([await works(first), await works(second)]).toEqual([401, 200]);
    await click('Done');

    await row('Revoke').click();
    await click('Revoke key');
    await row('Revoke').waitFor({ state: 'detached' });
    expect(await works(second)).toBe(401);

    await click('Release');
    await see('No note is locked.');
    expect(await admin('GET', '/locks')).toEqual({ locks: [] });
  });

  it('confines a key from its creation, and changes its rules', async () => {
    const { page, lettuce } = person;
    const many = Array.from({ length: 80 }, (_, n) => [`Years/${1900 + n}/Log.md`, '']);
    lettuce.save({ ...Object.fromEntries(many), 'Private/Me.md': '' });
    await arrive();
    await visit('Agents');

    await page.getByLabel('Label').fill('Fenced');
    await click('Choose folders');
    await page.getByLabel('Access to the whole vault').selectOption('hidden');
    await page.getByLabel('Access to Years').selectOption('propose');
    await see(/Sees 80 of \d+ notes, proposes on 80 and writes 0/);
    await click('Use these rules');
    await click('Create key');
    const key = await page.locator('.copyable pre').first().innerText();
    const reading = async (note: string) =>
      (await lettuce.tool(key, 'read_note', { path: note })).status;
    expect([await reading('Private/Me'), await reading('Years/1979/Log')]).toEqual([403, 200]);
    await click('Done');

    await page.setViewportSize({ width: 360, height: 700 });
    await page.getByRole('group', { name: 'Fenced' }).getByText('Folders').click();
    await page.getByLabel('Find a folder').fill('1979');
    await page.getByLabel('Access to Years/1979').selectOption('hidden');
    await see('Sees 79 of');
    await page.route('**/keys/Fenced', (route) => route.abort(), { times: 1 });
    await click('Save rules');
    await see('The rules of Fenced were not saved');
    await click('Save rules');
    await see('Saved the rules of Fenced.');
    expect([await reading('Years/1978/Log'), await reading('Years/1979/Log')]).toEqual([200, 403]);
  });

  it('warns in the list and in Skim that a move shows a hidden note, and asks first', async () => {
    person.lettuce.save({ 'Safe/Pin.md': '' });
    await person.lettuce.key('Outsider', 'read', { Safe: 'hidden' });
    const { id } = await person.asAgent('move_note', { path: 'Safe/Pin', newPath: 'Pin' });
    const [{ kind, text }] = (await admin('GET', `/proposals/${id}`)).warnings;
    await arrive();
    await opened('Pin.md');
    expect([kind, await texts('.list-row .warned')]).toEqual(['reveals', [text]]);
    await press('s');
    await person.page.locator('.skim-warning', { hasText: text }).waitFor();
    await press('s');
    await click('Accept');
    await see('Show what is hidden?');
    expect(await person.pending()).toEqual(['Safe/Pin.md']);
    await click('Accept and show');
    await see('Nothing to review');
  });

  it('has no axe finding, light or dark, and fits a phone', async () => {
    const rest = 'unchanged\n'.repeat(9);
    person.lettuce.save({ 'Notes/Kale.md': `Pick it young.\n${rest}gone\n` });
    await propose('Notes/Kale.md', `Pick it late.\n${rest}# New\u200B\n`, 'Frost sweetens it');
    await propose('Notes/Chard.md', 'text\n');
    person.lettuce.save({ 'Notes/Kale.md': `Pick it young.\nOften.\n${rest}gone\n` });
    await arrive();
    await see('What changed since');
    await press('x');
    expect(await violations()).toEqual([]);
    await press('s');
    await person.page.locator('.skim .diff').nth(1).waitFor();
    expect(await violations()).toEqual([]);

    await press('Escape');
    await press('s');
    await person.page.setViewportSize({ width: 360, height: 700 });
    await see('What changed since');
    expect(await violations()).toEqual([]);
    expect(await person.page.evaluate('document.documentElement.scrollWidth')).toBe(360);
    await click('Queue');
    await click('Chard.md');
    await opened('Chard.md');
    await click('Accept');
    await see('Accepted.');
    expect(person.lettuce.read('Notes/Chard.md')).toBe('text\n');
  });
});

describe('the agents view', () => {
  it("a new key's dialog has the client's guard, with no key in it", async () => {
    const { page, lettuce } = person;
    await arrive();
    await visit('Agents');
    await page.getByLabel('Label').fill('helper');
    await click('Create key');
    await see('This key is shown only now');
    await see(`Add this to ${lettuce.vault}/.claude/settings.local.json.`);
    await click('opencode');
    await see(`Add this to ${lettuce.vault}/opencode.json.`);

    const [token, entry, ...guard] = await page.locator('dialog[open] pre').allInnerTexts();
    expect(JSON.parse(entry!).mcp.lettuce.headers.Authorization).toBe(`Bearer ${token}`);
    expect(JSON.parse(guard[0]!).permission).toMatchObject({ bash: 'deny', read: 'deny' });
    expect(guard.join()).not.toContain(token);
    expect(await violations()).toEqual([]);
  });

  it('calls an overdue refresh upcoming, and shows a command in a banner as code', async () => {
    const { page, lettuce } = person;
    await lettuce.key('Sleeper');
    await admin('PUT', '/keys/Sleeper/schedule', { every: '1h' });
    await page.route('**/health', async (route) => {
      const problems = ['The note `a`.md is odd. See `lettuce status`.'];
      await route.fulfill({ json: { ...(await lettuce.http('GET', '/health')).body, problems } });
    });
    await page.clock.install({ time: Date.now() + 2 * 3600_000 });
    await arrive();
    await visit('Agents');
    await see('Refreshes every 1h, not run yet, next any moment now');
    await see('The note `a`.md is odd. See lettuce status.');
  });

  it('refreshes the stale proposals of one key, and then no longer offers to', async () => {
    const { lettuce } = person;
    save({ 'Seeds.md': 'kale\n' });
    const key = await lettuce.key('Sower');
    const stale = await lettuce.propose(key, 'append_to_note', { path: 'Seeds', content: 'leek' });
    await lettuce.propose(key, 'write_note', { path: 'Today', content: '# Today\n\nSow\n' });
    save({ 'Seeds.md': 'chard\nkale\n', 'Today.md': '# Today\n' });
    await arrive();
    await visit('Agents');
    await ofKey('Sower', 'Refresh now').click();
    await click('Refresh 2 proposals');
    await ofKey('Sower', 'Refresh now').waitFor({ state: 'detached' });

    const [healed, ...others] = (await admin('GET', '/proposals')).proposals;
    expect([healed.id === stale, others]).toMatchObject([
      false,
      [{ operation: 'modify', staleReason: null }],
    ]);
    await lettuce.accept(healed.id);
    expect(lettuce.read('Seeds.md')).toBe('chard\nkale\nleek\n');
  });

  it('frees one lock for a double tap, takes "4H ", and shows a slow key in any view', async () => {
    const { page, lettuce } = person;
    const paths = ['Hoe.md', 'Pot.md', 'Rake.md', 'Saw.md'];
    save(Object.fromEntries(paths.map((path) => [path, ''])));
    const key = await lettuce.key('Holder', 'write');
    for (const path of paths) await lettuce.tool(key, 'lock_note', { path });
    await page.setViewportSize({ width: 1280, height: 520 });
    await arrive();
    await visit('Agents');
    await ofKey('Holder', 'Revoke').waitFor();
    await button('Release').last().waitFor();
    // Scrolled to the end, the rows above slide down. A little short of it, those below slide up.
    await page.locator('.agents').evaluate((agents) => agents.scrollTo(0, agents.scrollHeight));
    expect(await doubleTap(button('Release').nth(3))).toContain('Rake.md');
    await page.locator('.agents').evaluate((agents) => agents.scrollBy(0, -80));
    expect(await doubleTap(button('Release').first())).toContain('Pot.md');

    await ofKey('Holder', 'Schedule').click();
    await page.getByLabel('Every').fill('4H ');
    await press('Enter');
    await see('Refreshes every 4h, not run yet');
    await ofKey('Holder', 'Revoke').click();
    await see('Its refresh schedule ends.');
    expect(await texts('dialog .path')).toEqual(['Pot.md', 'Rake.md']);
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

describe('the consent screen', () => {
  it('stops offering a request once another tab has replaced it', async () => {
    const { page, lettuce } = person;
    const redirect_uri = `${lettuce.url}/health`;
    const client = { redirect_uris: [redirect_uri], token_endpoint_auth_method: 'none' };
    const { client_id } = (await lettuce.http('POST', '/oauth/register', undefined, client)).body;
    const challenge = { code_challenge: 'c'.repeat(43), code_challenge_method: 'S256' };
    const query = new URLSearchParams({
      client_id,
      redirect_uri,
      response_type: 'code',
      ...challenge,
    });
    await page.clock.install();
    await arrive();
    await see('Nothing to review');
    await page.goto(`${lettuce.url}/oauth/authorize?${query}`);
    await button('Allow').waitFor();
    const other = await page.context().newPage();
    await other.goto(`${lettuce.url}/oauth/authorize?${query}`);
    await page.clock.fastForward(3000);
    await see('There is nothing to allow');
    expect(await page.getByRole('button').count()).toBe(0);
    await other.getByRole('button', { name: 'Allow' }).click();
    await other.waitForURL(/\/health\?code=/);
  });
});
