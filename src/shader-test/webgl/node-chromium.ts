/** Headless Chromium, through the optional package `playwright-core`. */
import { existsSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import type { Browser } from 'playwright-core';
import { OptionError } from '../../driver/options.js';

const PROGRAMS = ['chromium', 'chromium-browser', 'google-chrome', 'chrome.exe'];

/** SwiftShader draws the same on every machine, with or without a GPU. */
const FLAGS = ['--use-angle=swiftshader', '--enable-unsafe-swiftshader', '--disable-quic', '--disable-gpu-watchdog'];

export async function launchChromium(args = FLAGS): Promise<Browser> {
  const { chromium } = await import('playwright-core').catch(() => {
    throw new OptionError(
      'the webgl backend needs the package playwright-core: run npm install --save-dev playwright-core',
    );
  });
  const folders = (process.env.PATH ?? '').split(delimiter).filter(Boolean);
  const executablePath = PROGRAMS.flatMap((name) => folders.map((folder) => join(folder, name))).find(existsSync);
  if (!executablePath) throw new OptionError('the webgl backend finds no chromium on the PATH: install it');
  // Chromium ends with its pipe. A handler for SIGTERM would keep this process from ending.
  return chromium.launch({ executablePath, args, handleSIGTERM: false, handleSIGHUP: false });
}
