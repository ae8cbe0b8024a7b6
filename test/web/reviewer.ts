import type { Browser, Locator, Page, Route } from 'playwright-core';
import { startLettuce, type Lettuce } from '../system/lettuce';
import { freePort } from '../system/processes';
import { violationsOn } from './axe';
import { launchChromium } from './chromium.cjs';

/** Longer than the page ignores keys after it has opened a proposal by itself. */
const GLANCE_MS = 550;

export const SCREENS = [
  { screen: 'desktop', width: 1280, height: 720 },
  { screen: 'phone', width: 360, height: 700 },
];

/** One Lettuce and one browser for a spec file; an empty queue and a new tab for each test. */
export function reviewer({ withOAuth = false } = {}) {
  let browser: Browser;
  let agentKey: string;
  const person = {
    lettuce: undefined as unknown as Lettuce,
    page: undefined as unknown as Page,
    /** Where the browser finds the server. A test may put a relay in between. */
    origin: '',
    /** Script errors, policy violations and requests for other origins. Any fails the test. */
    faults: [] as string[],

    async arrive(hash = `token=${person.lettuce.adminToken}`) {
      await person.page.goto(`${person.origin}/#${hash}`);
    },
    async asAgent(tool: string, args: object) {
      return (await person.lettuce.tool(agentKey, tool, args)).body;
    },
    async propose(path: string, content: string, reason?: string): Promise<string> {
      return (await person.asAgent('write_note', { path, content, reason })).id;
    },
    async admin(method: string, route: string, body?: object) {
      return (await person.lettuce.admin(method, route, body)).body;
    },
    async pending(): Promise<string[]> {
      return (await person.admin('GET', '/proposals?limit=1000')).proposals.map(
        (one: any) => one.path,
      );
    },
    async proposeAll(paths: string[]): Promise<string[]> {
      const ids = [];
      for (const path of paths) ids.push(await person.propose(path, 'text\n'));
      return ids;
    },
    save: (files: Record<string, string>) => person.lettuce.save(files),
    read: (path: string) => person.lettuce.read(path),
    texts: (selector: string) => person.page.locator(selector).allTextContents(),
    button: (name: string | RegExp) => person.page.getByRole('button', { name }),
    ofKey: (label: string, name: string) =>
      person.page.getByRole('group', { name: label }).getByText(name),
    visit: (view: string) => person.page.getByRole('link', { name: view }).click(),
    /** Holds the next such request until the test lets it go on, in any way. */
    async hold(url: string): Promise<() => Promise<Route>> {
      let caught: (route: Route) => void;
      const route = new Promise<Route>((resolve) => (caught = resolve));
      await person.page.route(url, (one) => caught(one), { times: 1 });
      return () => route;
    },
    see: (text: string | RegExp) => person.page.getByText(text).first().waitFor(),
    gone: (text: string | RegExp) =>
      person.page.getByText(text).first().waitFor({ state: 'detached' }),
    /** Gives the tab the focus, which saves waiting for the page's next poll. */
    comeBack: () => person.page.evaluate(`dispatchEvent(new Event('focus'))`),
    click: (name: string | RegExp) => person.button(name).last().click(),
    press: (key: string) => person.page.keyboard.press(key),
    /** Selects all that the list shows, which a phone must first go back to. */
    async selectAll() {
      await person.page.locator('.change, .file-diff, .skim-card').first().waitFor();
      if (await person.button('← Queue').isVisible()) await person.click('← Queue');
      await person.page.getByLabel('Select all').check();
    },
    async opened(path: string) {
      await person.page.getByRole('heading', { name: path }).waitFor();
      await person.page.locator('.change').waitFor();
    },
    violations: () => violationsOn(person.page),
    glance: () => person.page.waitForTimeout(GLANCE_MS),
  };

  beforeAll(async () => {
    const port = String(await freePort());
    const env = {
      LETTUCE_PORT: port,
      LETTUCE_PUBLIC_URL: withOAuth ? `http://127.0.0.1:${port}` : '',
    };
    [person.lettuce, browser] = await Promise.all([startLettuce({ env }), launchChromium()]);
    agentKey = await person.lettuce.key('scribe');
  });
  beforeEach(async () => {
    const permissions = ['clipboard-read', 'clipboard-write'];
    person.page = await (await browser.newContext({ permissions })).newPage();
    person.page.setDefaultTimeout(15_000);
    person.faults = [];
    person.origin = person.lettuce.url;
    person.page.on('pageerror', (error) => person.faults.push(error.message));
    person.page.on('console', (message) => {
      if (/Content.Security.Policy/.test(message.text())) person.faults.push(message.text());
    });
    person.page.on('request', (request) => {
      if (!request.url().startsWith(`${person.origin}/`)) person.faults.push(request.url());
    });
  });
  afterEach(async () => {
    await person.page.context().close();
    const { proposals } = await person.admin('GET', '/proposals?limit=1000');
    const ids = proposals.map((one: any) => one.id);
    if (ids.length > 0) await person.admin('POST', '/proposals/reject', { ids });
    expect(person.faults).toEqual([]);
  });
  afterAll(() => Promise.all([browser?.close(), person.lettuce?.stop()]));
  return person;
}

export const numbered = (folder: string, length: number) =>
  Array.from({ length }, (_, n) => `${folder}/${10 + n}.md`);

/** The server acts, but the page never hears. */
export async function loseAnswer(route: Route) {
  await route.fetch();
  await route.abort();
}

/**
 * Taps a control, and the same spot again once the control has gone. The taps are sent from inside
 * the page, so that no delay can come between. Resolves to the text around the button hit second.
 */
export async function doubleTap(control: Locator): Promise<string | undefined> {
  // `control.click()` would scroll the page each time that it finds the control still guarded.
  await control.and(control.page().locator(':not([aria-disabled])')).waitFor();
  return control.evaluate((first: any) => {
    const { x, y, width, height } = first.getBoundingClientRect();
    const document = first.ownerDocument;
    const { MutationObserver, MouseEvent } = document.defaultView;
    const tap = (): string | undefined => {
      const button = document.elementFromPoint(x + width / 2, y + height / 2).closest('button');
      button?.dispatchEvent(new MouseEvent('click', { detail: 1, bubbles: true }));
      return button?.parentElement.innerText;
    };
    tap();
    return new Promise<string | undefined>((resolve) => {
      new MutationObserver((_: unknown, observer: any) => {
        if (first.isConnected) return;
        observer.disconnect();
        resolve(tap());
      }).observe(document.body, { childList: true, subtree: true });
    });
  });
}
