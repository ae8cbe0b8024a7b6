import { once } from 'node:events';
import http from 'node:http';
import type { AddressInfo } from 'node:net';
import * as v2 from '@modelcontextprotocol/client';
import { Client } from '@modelcontextprotocol/sdk/client/index.js';
import { StreamableHTTPClientTransport } from '@modelcontextprotocol/sdk/client/streamableHttp.js';
import type { Browser, Page } from 'playwright-core';
import { run } from '../cli/terminal';
import { type Lettuce, startLettuce } from '../system/lettuce';
import { freePort } from '../system/processes';
import { violationsOn } from '../web/axe';
import { launchChromium } from '../web/chromium.cjs';

const HOSTILE_NAME = '<img src=x onerror="document.title=1"> & Co';

let lettuce: Lettuce;
let publicUrl: string;
let browser: Browser;
let page: Page;
let faults: string[];
/** Stands for the client's own server, to which the browser returns. */
const callback = http.createServer((_request, response) => response.end('Back at the client'));
let redirectUrl: string;

beforeAll(async () => {
  const port = await freePort();
  publicUrl = `http://127.0.0.1:${port}`;
  await once(callback.listen(0, '127.0.0.1'), 'listening');
  redirectUrl = `http://127.0.0.1:${(callback.address() as AddressInfo).port}/back`;
  lettuce = await startLettuce({
    files: { 'Oak.md': 'An oak.\n', 'Journal/Monday.md': 'Rain.\n' },
    env: { LETTUCE_PORT: String(port), LETTUCE_PUBLIC_URL: publicUrl },
  });
  browser = await launchChromium();
});
beforeEach(async () => {
  page = await browser.newPage();
  page.setDefaultTimeout(20_000);
  faults = [];
  page.on('pageerror', (error) => faults.push(error.message));
  page.on('console', (message) => {
    if (/Content.Security.Policy/.test(message.text())) faults.push(message.text());
  });
});
afterEach(async () => {
  await page.context().close();
  expect(faults).toEqual([]);
});
afterAll(() => Promise.all([browser?.close(), lettuce?.stop(), callback.close()]));

/** An official client that knows only the address, and keeps what it is given in `saved`. */
function clientOf(kind: string, name = 'Pocket') {
  const saved: Record<string, any> = {};
  const authProvider: any = {
    redirectUrl,
    clientMetadata: { client_name: name, redirect_uris: [redirectUrl] },
    clientInformation: () => saved.client,
    saveClientInformation: (client: object) => void (saved.client = client),
    tokens: () => saved.tokens,
    saveTokens: (tokens: object) => void (saved.tokens = tokens),
    codeVerifier: () => saved.verifier,
    saveCodeVerifier: (verifier: string) => void (saved.verifier = verifier),
    discoveryState: () => saved.discovery,
    saveDiscoveryState: (state: object) => void (saved.discovery = state),
    redirectToAuthorization: (url: URL) => void (saved.signInAt = url.href),
    invalidateCredentials: (what: string) => void delete saved[what],
  };
  const [url, info] = [new URL(`${publicUrl}/mcp`), { name: 'test', version: '1' }];
  const isOld = kind === 'sdk 1';
  const Transport = isOld ? StreamableHTTPClientTransport : v2.StreamableHTTPClientTransport;
  const transport = (): any => new Transport(url, { authProvider });

  async function call(name: string, args: object = {}) {
    const client: any = isOld
      ? new Client(info)
      : new v2.Client(info, { versionNegotiation: { mode: 'auto' } });
    try {
      await client.connect(transport());
      return JSON.parse((await client.callTool({ name, arguments: args })).content[0].text);
    } finally {
      await client.close();
    }
  }
  return {
    saved,
    call,
    async askForConsent() {
      delete saved.signInAt;
      await expect(call('list_tags')).rejects.toThrow();
      await page.goto(saved.signInAt);
    },
    async finish() {
      const query = await returned();
      await transport().finishAuth(isOld ? query.get('code') : query);
    },
  };
}

async function returned() {
  await page.getByText('Back at the client').waitFor();
  return new URL(page.url()).searchParams;
}

const click = (name: string) => page.getByRole('button', { name, exact: true }).last().click();
const signIn = async () => {
  await page.getByLabel('Or paste the admin token').fill(lettuce.adminToken);
  await click('Sign in');
};
const labels = async () =>
  (await lettuce.admin('GET', '/keys')).body.keys.map((key: any) => key.label);

test.each([
  ['sdk 1', { width: 1280, height: 720 }],
  ['client 2', { width: 390, height: 740 }],
])('%s signs in, proposes, refreshes and is revoked', async (kind, viewport) => {
  await page.setViewportSize(viewport);
  const client = clientOf(kind);
  await client.askForConsent();
  await signIn();
  await page.getByLabel('Label').fill(kind);
  await click('Choose folders');
  await page.getByRole('combobox', { name: /Journal/ }).selectOption('hidden');
  await click('Use these rules');
  await click('Allow');
  await client.finish();

  const { id } = await client.call('write_note', { path: 'Elm.md', content: `By ${kind}.\n` });
  expect((await lettuce.admin('GET', `/proposals/${id}`)).body.agentLabel).toBe(kind);
  expect((await client.call('read_note', { path: 'Journal/Monday' })).error.code).toBe('forbidden');

  const first = client.saved.tokens;
  client.saved.tokens = { ...first, access_token: 'lost' };
  expect((await client.call('list_my_proposals')).proposals).toMatchObject([{ id }]);
  expect(client.saved.tokens.refresh_token).not.toBe(first.refresh_token);

  await page.goto(`${publicUrl}/#/agents`);
  await page.getByText(`Used by ${new URL(redirectUrl).host} as “Pocket”`).waitFor();
  await page.getByRole('group', { name: kind }).getByRole('button', { name: 'Revoke' }).click();
  await click('Revoke key');
  await page.getByText(`Revoked the key of ${kind}.`).waitFor();
  await client.askForConsent();
  await page.getByRole('button', { name: 'Allow' }).waitFor();
});

test('a hostile name stays text, a refusal is shown, and Deny makes no key', async () => {
  await lettuce.key('taken');
  await clientOf('sdk 1', HOSTILE_NAME).askForConsent();
  await signIn();
  await page.getByText(HOSTILE_NAME, { exact: true }).waitFor();
  const consentScreen = page.url();
  await page.getByLabel('Label').fill('taken');
  await click('Allow');
  await page.getByRole('alert').getByText('There is already a key labelled taken').waitFor();
  expect(await violationsOn(page)).toEqual([]);

  await click('Deny');
  expect((await returned()).get('error')).toBe('access_denied');
  expect(await labels()).toEqual(['taken']);
  await page.goto(consentScreen);
  await page.getByText('There is nothing to allow').waitFor();
});

test('the link of `open --qr` signs in, and an existing key is allowed though the answer is lost', async () => {
  await lettuce.key('reader', 'read');
  const { stdout } = await command('open', '--qr');
  const link = stdout.trim().split('\n').at(-1)!;
  expect([link, stdout.includes('█▀')]).toEqual([
    `${publicUrl}/#token=${lettuce.adminToken}`,
    true,
  ]);
  await page.goto(link);
  await page.getByRole('link', { name: 'Agents' }).waitFor();

  const client = clientOf('client 2');
  await client.askForConsent();
  await page.getByLabel('It acts as').selectOption('reader');
  await page.getByText('cannot write').waitFor();
  await page.route('**/allow', (route) => route.fetch().then(() => route.abort()), { times: 1 });
  await click('Allow');
  await client.finish();
  expect((await client.call('read_note', { path: 'Oak' })).content).toBe('An oak.\n');
});

test("no label is suggested that owns proposals, and taking them over is the person's choice", async () => {
  const old = await lettuce.key('New client');
  const id = await lettuce.propose(old, 'write_note', { path: 'Ash.md', content: 'An ash.\n' });
  await lettuce.admin('DELETE', '/keys/New client');
  const client = clientOf('client 2');
  await client.askForConsent();
  await signIn();
  expect(await page.getByLabel('Label').inputValue()).toBe('New client 2');

  await page.getByLabel('Label').fill('New client');
  await page.getByText('left 1 pending proposal').waitFor();
  expect(await page.getByRole('button', { name: 'Allow' }).isDisabled()).toBe(true);
  await page.getByLabel('Take over').check();
  await click('Allow');
  await client.finish();
  expect((await client.call('list_my_proposals')).proposals).toMatchObject([{ id }]);
});

test('`connect` prints the steps for a hosted client, and makes no key', async () => {
  const before = await labels();
  const [claude, chatgpt, withRules] = await Promise.all([
    command('connect', 'claude-ai'),
    command('connect', 'chatgpt', '--json'),
    command('connect', 'chatgpt', '--folder', 'Journal=hidden'),
  ]);
  expect(claude.stdout).toContain(`with the URL ${publicUrl}/mcp `);
  expect(claude.stderr).toContain('loopback address, which claude-ai cannot reach');
  expect(JSON.parse(chatgpt.stdout).url).toBe(`${publicUrl}/mcp`);
  expect([withRules.code, withRules.stderr]).toEqual([2, expect.stringContaining('consent')]);
  expect(await labels()).toEqual(before);
});

function command(...args: string[]) {
  return run({ ...lettuce.env, HOME: lettuce.vault, LETTUCE_URL: lettuce.url }, args);
}
