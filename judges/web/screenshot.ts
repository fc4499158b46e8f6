/** What a page's canvas shows on the screen. */
import assert from 'node:assert/strict';
import type { Browser } from 'playwright-core';
import { PNG } from 'pngjs';
import { visit } from './browser.js';

/** Waits until the page has set its title, which must be `title`. Channels run from 0 to 1. */
export async function screenshot(browser: Browser, url: string, title: string): Promise<Float32Array> {
  const { page, faults } = await visit(browser, url);
  await page.waitForFunction('document.title').catch((error) => assert.fail(faults[0] ?? error));
  assert.deepEqual([await page.title(), faults], [title, []]);
  const { data } = PNG.sync.read(await page.locator('canvas').screenshot());
  await page.close();
  return Float32Array.from(data, (byte) => byte / 255);
}
