// Chromium pages, each paired as a device of its own, on the built server.
import { accessSync, constants } from 'node:fs';
import { delimiter, join } from 'node:path';
import { chromium } from 'playwright-core';
import { afterAll, afterEach, beforeAll, expect } from 'vitest';
import { spawnServer } from '../support/process.ts';
import { useServer } from '../support/server.ts';

/** Unlike localhost, a name like this is no secure context, just as a shop's LAN address is not. */
const HOST = 'till.test';
const TABLET = { width: 1024, height: 768 };
export const PHONE = { width: 390, height: 844 };

function findChromium() {
  for (const folder of process.env.PATH.split(delimiter)) {
    try {
      accessSync(join(folder, 'chromium'), constants.X_OK);
      return join(folder, 'chromium');
    } catch {
      // Not in this folder.
    }
  }
  throw new Error('The browser tests need `chromium` on PATH.');
}

/** Every test fails if a page throws, breaks the content security policy, or calls another origin. */
export function useScreens(settings = {}) {
  const server = useServer(settings);
  const faults = [];
  let browser;
  let built;

  beforeAll(async () => {
    built = await spawnServer({ ...server.env, CHOT_LOG_LEVEL: 'info' });
    browser = await chromium.launch({
      executablePath: findChromium(),
      args: [`--host-resolver-rules=MAP ${HOST} 127.0.0.1, MAP * ~NOTFOUND`, '--no-proxy-server', '--disable-gpu'],
    });
  });
  afterEach(async () => {
    await Promise.all(browser.contexts().map((context) => context.close()));
    expect(faults.splice(0)).toEqual([]);
  });
  afterAll(async () => {
    await browser?.close();
    await built?.stop();
  });

  async function blank(viewport = TABLET) {
    const host = `${HOST}:${new URL(built.url).port}`;
    const context = await browser.newContext({ viewport, hasTouch: true, baseURL: `http://${host}` });
    const page = await context.newPage();
    const checkHost = (request) => new URL(request.url()).host === host || faults.push(`Called ${request.url()}`);
    page.on('request', checkHost).on('websocket', checkHost);
    page.on('pageerror', (error) => faults.push(error.stack));
    page.on('console', (message) => /Content Security Policy/.test(message.text()) && faults.push(message.text()));
    return page;
  }

  async function open(shop, role, viewport?) {
    const page = await blank(viewport);
    const { code } = await shop.do('createPairingCode', { name: role, role });
    await page.goto(`/#pair=${code}`);
    await page.locator('.shell, .display').waitFor();
    return page;
  }

  /** Takes over a page's calls of one mutation. `reach` lets the call through to the server, and gives its reply. */
  function intercept(page, mutation, handle) {
    return page.route('**/graphql', (route) =>
      route.request().postData()?.includes(`${mutation}(`)
        ? handle(route, () => route.fetch({ url: `${built.url}/graphql` }))
        : route.fallback(),
    );
  }

  return { server, blank, open, intercept };
}

export function tap(page, name) {
  return page.getByRole('button', { name }).first().click();
}

export async function fill(page, byLabel) {
  for (const [label, text] of Object.entries(byLabel)) await page.getByLabel(label).last().fill(text);
}

/** Submits the open dialog, and waits until it has been accepted. */
export async function submit(page) {
  await page.locator('dialog [type=submit]').click();
  await page.locator('dialog').waitFor({ state: 'detached' });
}

export function tapProduct(page, name) {
  return page.locator('.product', { hasText: name }).click();
}

/** Waits until the element's text has all these, with any spacing. */
export async function shows(page, selector, ...texts) {
  const read = async () => (await page.locator(selector).allTextContents()).join(' ').replace(/\s+/g, ' ');
  for (const text of texts) await expect.poll(read).toContain(text);
}

export function storedText(page) {
  return page.evaluate(() => JSON.stringify([{ ...localStorage }, { ...sessionStorage }]));
}
