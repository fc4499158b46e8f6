/** What the judges of whole pages share: Chromium with WebGPU, and a server for their files. */
import { readFile } from 'node:fs/promises';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { extname, join } from 'node:path';
import { type Browser, type BrowserContextOptions, chromium, type Page } from 'playwright-core';

/** A canvas draws with WebGPU only if the last four are all there. */
const FLAGS = [
  '--disable-quic',
  '--disable-gpu-watchdog',
  '--enable-unsafe-webgpu',
  '--use-angle=swiftshader',
  '--enable-features=Vulkan',
  '--use-vulkan=swiftshader',
];

const TYPES: Record<string, string> = {
  '.html': 'text/html',
  '.js': 'text/javascript',
  '.css': 'text/css',
  '.svg': 'image/svg+xml',
  '.wasm': 'application/wasm',
};

/** Time enough for a software driver on a busy machine. */
export const PATIENCE = 90_000;

export function launch(): Promise<Browser> {
  return chromium.launch({ executablePath: '/usr/bin/chromium', args: FLAGS, timeout: PATIENCE });
}

export interface Visit {
  page: Page;
  /** The path of everything that the page has asked its own server for. */
  requests: string[];
  /** Uncaught exceptions, and requests for any other server, which are not let through. */
  faults: string[];
}

export async function visit(browser: Browser, url: string, options: BrowserContextOptions = {}): Promise<Visit> {
  const context = await browser.newContext(options);
  context.setDefaultTimeout(PATIENCE);
  const requests: string[] = [];
  const faults: string[] = [];
  await context.route(
    ({ protocol, origin }) => protocol.startsWith('http') && origin !== new URL(url).origin,
    (route) => {
      faults.push(`asked for ${route.request().url()}`);
      return route.abort();
    },
  );
  const page = await context.newPage();
  page.on('request', (request) => requests.push(new URL(request.url()).pathname));
  page.on('pageerror', (error) => faults.push(error.message));
  await page.goto(url);
  return { page, requests, faults };
}

/** Serves each folder under its prefix, such as `/assets/`. The first that fits is taken. */
export async function serve(folders: Record<string, string>): Promise<{ origin: string; close(): void }> {
  const server = createServer(async (request, response) => {
    const path = new URL(request.url ?? '/', 'http://localhost').pathname.replace(/\/$/, '/index.html');
    const [prefix, folder] = Object.entries(folders).find(([start]) => path.startsWith(start)) ?? [];
    const body = prefix && folder && (await readFile(join(folder, path.slice(prefix.length))).catch(() => undefined));
    response.writeHead(body ? 200 : 404, { 'content-type': TYPES[extname(path)] ?? 'text/plain' }).end(body);
  });
  await new Promise<void>((listening) => server.listen(0, '127.0.0.1', listening));
  return { origin: `http://127.0.0.1:${(server.address() as AddressInfo).port}`, close: () => server.close() };
}
