// Builds the project in the working folder, edits one shader and builds again, and prints the two times.
import { appendFileSync, readFileSync } from 'node:fs';
import { resolve } from 'node:path';
import { pathToFileURL } from 'node:url';

const [entry, bundler, target, edited] = process.argv.slice(2);
const tool = await import(bundler === 'esbuild' ? 'esbuild' : 'vite');
const started = performance.now();
const { default: tepui } = await import(pathToFileURL(entry));
const forVite = () => ({ configFile: false, logLevel: 'error', plugins: [tepui.vite({ target })] });

/** Each makes the first build, and returns a function that edits the shader and waits for its new module. */
const BUNDLERS = {
  async esbuild() {
    const options = { entryPoints: ['main.js'], bundle: true, format: 'esm', write: false, logLevel: 'error' };
    const context = await tool.context({ ...options, plugins: [tepui.esbuild({ target })] });
    await context.rebuild();
    return (edit) => {
      edit();
      return context.rebuild();
    };
  },
  async vite() {
    const build = { lib: { entry: 'main.js', formats: ['es'] }, minify: false, watch: {} };
    const watcher = await tool.build({ ...forVite(), build });
    const built = () =>
      new Promise((done, fail) =>
        watcher.on('event', ({ code, error }) => (code === 'ERROR' ? fail(error) : code === 'END' && done())),
      );
    await built();
    return (edit) => Promise.all([built(), edit()]);
  },
  async server() {
    const server = await tool.createServer({ ...forVite(), server: { middlewareMode: true, ws: false } });
    const urls = readFileSync('main.js', 'utf8').match(/(?<='\.)\/[^']+/g);
    const load = () => Promise.all(urls.map((url) => server.environments.client.transformRequest(url)));
    await load();
    return async (edit) => {
      await Promise.all([new Promise((done) => server.watcher.once('change', done)), edit()]);
      await new Promise(setImmediate);
      await load();
    };
  },
};

const rebuild = await BUNDLERS[bundler]();
const first = performance.now() - started;
const times = [];
for (let i = 0; i < 3; i++) {
  // A watcher misses an edit that follows its own start, or the last edit, too closely.
  await new Promise((done) => setTimeout(done, 500));
  const start = performance.now();
  await rebuild(() => appendFileSync(resolve(edited), '\n// An edit.\n'));
  times.push(performance.now() - start);
}
// esbuild's own process crashes if this one ends while it has a context.
if (bundler === 'esbuild') await tool.stop();
console.log(JSON.stringify([first, times.sort((a, b) => a - b)[1]]));
process.exit();
