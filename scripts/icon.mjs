// Draws assets/icon.png from assets/icon.svg. electron-builder makes each system's format from the PNG.
import { fileURLToPath } from 'node:url';
import { chromium } from '@playwright/test';
import { runnerImport } from 'vite';

const inRoot = (path) => new URL(`../${path}`, import.meta.url);
const { ensureBrowser } = (await runnerImport(fileURLToPath(inRoot('e2e/support/browser.ts')))).module;

const browser = await chromium.launch({ executablePath: ensureBrowser() });
try {
  const page = await browser.newPage({ viewport: { width: 1024, height: 1024 } });
  await page.goto(inRoot('assets/icon.svg').href);
  await page.screenshot({ path: fileURLToPath(inRoot('assets/icon.png')), omitBackground: true });
} finally {
  await browser.close();
}
