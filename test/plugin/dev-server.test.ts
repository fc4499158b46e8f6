import { symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { createServer, type ServerOptions } from 'vite';
import { describe, expect, it, onTestFinished } from 'vitest';
import tepui, { type PluginOptions } from '../../src/plugin/index.js';
import { type Files, scratchFolder } from '../support/folders.js';

const SECRET = 'hunter2';
const including = (lines: string): string =>
  `#version 450\n${lines}\nlayout(location = 0) out vec4 color; void main() { color = vec4(VALUE); }`;

/** Serves the folder `app`, and gives a function that fetches a module, and the folder above `app`. */
async function serve(files: Files, fs: ServerOptions['fs'] = {}, options: PluginOptions = {}) {
  const folder = scratchFolder(
    {
      'app/.env': `TOKEN=${SECRET}`,
      'private/notes.txt': `${SECRET} is the password`,
      'library/value.glsl': '#define VALUE 0.375',
      ...files,
    },
    onTestFinished,
  );
  const server = await createServer({
    root: join(folder, 'app'),
    configFile: false,
    logLevel: 'silent',
    plugins: [tepui.vite({ types: false, ...options })],
    server: { host: '127.0.0.1', port: 0, ws: false, watch: null, fs: { allow: ['.'], ...fs } },
  });
  onTestFinished(() => server.close());
  await server.listen();
  const get = async (url: string): Promise<string> => (await fetch(new URL(url, server.resolvedUrls?.local[0]))).text();
  return { get, folder };
}

describe("Vite's development server", () => {
  it.each(['.env', '../private/notes.txt'])('refuses to include %s, at the line', async (path) => {
    const { get } = await serve({ 'app/a.frag': including(`#include "${path}"`) });
    const response = await get('/a.frag?import');
    expect(response).not.toContain(SECRET);
    expect(response).toMatch(/a\.frag:2:\d+: error: the development server does not allow/);
  });

  it('refuses a file that a macro in the URL picks', async () => {
    const { get, folder } = await serve({
      'app/a.frag': including('#include LIB'),
      'app/ok.glsl': '#define VALUE 0.5',
    });
    const picking = (path: string) => get(`/a.frag?import&define=${encodeURIComponent(`LIB="${path}"`)}`);
    expect(await picking('ok.glsl')).toContain('0.5');
    for (const path of ['.env', join(folder, 'private/notes.txt')]) {
      const response = await picking(path);
      expect(response).not.toContain(SECRET);
      expect(response).toContain('does not allow');
    }
  });

  it('refuses a link to a file that is denied', async () => {
    const { get, folder } = await serve({ 'app/a.frag': including('#include "harmless.glsl"') });
    symlinkSync(join(folder, 'private/notes.txt'), join(folder, 'app/harmless.glsl'));
    const response = await get('/a.frag?import');
    expect(response).not.toContain(SECRET);
    expect(response).toContain('does not allow');
  });

  it('includes from a linked package, but nothing that is denied or outside it', async () => {
    const { get, folder } = await serve({
      'app/a.frag': including('#include LIB'),
      'app/node_modules/.keep': '',
      'library/.env': SECRET,
    });
    symlinkSync(join(folder, 'library'), join(folder, 'app/node_modules/library'));
    symlinkSync(join(folder, 'private/notes.txt'), join(folder, 'library/notes.glsl'));
    const picking = (name: string) => get(`/a.frag?import&define=${encodeURIComponent(`LIB="library/${name}"`)}`);
    expect(await picking('value.glsl')).toContain('0.375');
    for (const name of ['.env', 'notes.glsl']) expect(await picking(name)).toContain('does not allow');
  });

  it('does not quote a file that only a #line names', async () => {
    const { get, folder } = await serve({ 'app/a.frag': including('#line 1 FILE') });
    const response = await get(`/a.frag?import&define=${encodeURIComponent(`FILE="${join(folder, 'app/.env')}"`)}`);
    expect(response).not.toContain(SECRET);
    expect(response).toContain('VALUE');
  });

  it('refuses to link a file that is denied', async () => {
    const { get } = await serve({ 'app/a.frag': including('#define VALUE 1') }, {}, { link: () => '.env' });
    const response = await get('/a.frag?import');
    expect(response).not.toContain(SECRET);
    expect(response).toContain('does not allow');
  });

  it('lets WESL import only what the page may see, and leaves ?raw alone', async () => {
    const files = {
      'package.json': '{}',
      'wesl.toml': 'root = "."',
      'app/a.wesl': '@fragment fn main() -> @location(0) vec4f {\n  return vec4f(package::library::value::VALUE);\n}',
      'library/value.wesl': `const VALUE = 0.375; // ${SECRET}`,
    };
    const { get } = await serve(files);
    const refusal = await get('/a.wesl?import');
    expect(refusal).toMatch(/a\.wesl:2:16: error: the development server does not allow/);
    expect(refusal).not.toContain(SECRET);
    expect(await get('/a.wesl?import&raw')).toContain(`export default ${JSON.stringify(files['app/a.wesl'])}`);
    const allow = ['.', '../library'];
    expect(await (await serve(files, { allow })).get('/a.wesl?import')).toContain('0.375');
    expect(await (await serve(files, { allow, deny: ['value.*'] })).get('/a.wesl?import')).toContain('does not allow');
  });

  it('follows the rules that the project sets', async () => {
    const files = { 'app/a.frag': including('#include "../library/value.glsl"') };
    const allow = ['.', '../library'];
    expect(await (await serve(files, { allow })).get('/a.frag?import')).toContain('0.375');
    expect(await (await serve(files, { allow, deny: ['value.*'] })).get('/a.frag?import')).toContain('does not allow');
  });
});
