/** The playground: from each edit to the outputs, the errors, the preview and the link. */
import { languageOf } from '../src/driver/language.js';
import { type EntryPointName, entryPointsIn } from '../src/front/wgsl/outline.js';
import type { Diagnostic } from '../src/index.js';
import { STAGES, type Stage } from '../src/ir/interface.js';
import type { Location } from '../src/source/files.js';
import { byId, element } from './dom.js';
import { SourceEditor } from './editor.js';
import { EXAMPLES } from './examples.js';
import { pack, type Sketch, unpack } from './link.js';
import { Outputs, TARGETS } from './outputs.js';
import { Preview } from './preview.js';
import { oneAtATime, startWorker } from './remote.js';
import type { Output, Target } from './worker/compile.js';

/** How many milliseconds typing must pause for. */
const PAUSE = 150;

const worker = startWorker();
const stage = byId<HTMLSelectElement>('stage');
const entryPoint = byId<HTMLSelectElement>('entry-point');
const examples = byId<HTMLSelectElement>('examples');
const optimize = byId<HTMLInputElement>('optimize');
const minify = byId<HTMLInputElement>('minify');
const update = oneAtATime(compileSketch);
const outputs = new Outputs(update);
const preview = new Preview();
const editor = new SourceEditor(byId('source'), changed, (line) => outputs.follow(line));

let timer: ReturnType<typeof setTimeout> | undefined;
/** The last sketch that was compiled, as JSON, and what came of it. */
let last: { key: string; results: Record<Target, Output> } | undefined;

/** The entry points of WGSL, and the one that the visitor has chosen, which may be missing during an edit. */
let entryPoints: EntryPointName[] = [];
let wanted: string | undefined;

function sketch(): Sketch {
  return {
    source: editor.text,
    stage: stage.value as Stage,
    entryPoint: entryPoints[entryPoint.selectedIndex]?.name,
    optimize: optimize.checked,
    minify: minify.checked,
  };
}

/** Offers the stages for GLSL, and the entry points for WGSL. A fragment shader is preferred, since it can be drawn. */
function offerChoices(source: string): void {
  const language = languageOf({ name: '', text: source });
  entryPoints = language === 'wgsl' ? entryPointsIn(source) : [];
  const chosen = entryPoints.find(({ name }) => name === wanted) ?? entryPoints.find((one) => one.stage === 'fragment');
  entryPoint.replaceChildren(...entryPoints.map((one) => new Option(one.name, one.name, false, one === chosen)));
  entryPoint.hidden = entryPoints.length === 0;
  stage.hidden = language !== 'glsl';
  byId('language').textContent = language.toUpperCase();
  const shown = stage.hidden ? entryPoints[entryPoint.selectedIndex]?.stage : stage.value;
  byId('preview-pane').hidden = shown !== 'fragment';
}

function notify(message: string): void {
  Object.assign(byId('notice'), { textContent: message, hidden: message === '' });
}

function showProblems(diagnostics: readonly Diagnostic[]): void {
  editor.mark(diagnostics);
  const itemFor = (remark: Location & { message: string; hint?: string }, className: string): HTMLElement => {
    const { line, column, message, hint } = remark;
    const parts = [element('b', {}, `${line}:${column}`), message, ...(hint ? [element('i', {}, hint)] : [])];
    return element('li', { className }, element('button', { onclick: () => editor.goTo(remark) }, ...parts));
  };
  const items = diagnostics.flatMap((diagnostic) => [
    itemFor(diagnostic, diagnostic.severity),
    ...(diagnostic.notes ?? []).map((note) => itemFor(note, 'note')),
  ]);
  byId('problems').replaceChildren(...items);
}

async function compileSketch(): Promise<void> {
  const current = sketch();
  const key = JSON.stringify(current);
  const { target, tab } = outputs;
  try {
    const isNew = key !== last?.key;
    const results = last?.key === key ? last.results : await worker('compileAll', current);
    const steps = tab === 'passes' ? await worker('tracePasses', current, target) : [];
    if (current.source !== editor.text) return;
    last = { key, results };

    // While the source has errors, as it does halfway through an edit, the last outputs stay, dimmed.
    const reflection = results.wgsl.reflection ?? results.spirv.reflection;
    const { diagnostics, failure, milliseconds } = results[target];
    showProblems(diagnostics);
    byId('output-pane').classList.toggle('stale', !reflection);
    if (reflection) outputs.show(results, steps);
    if (reflection?.stage === 'fragment' && isNew) preview.show({ ...current, reflection });
    byId('status').textContent = failure
      ? `Not compiled${reflection ? ` to ${TARGETS[target]}` : ''}`
      : `Compiled to ${TARGETS[target]} in ${milliseconds.toFixed(1)} ms`;
  } catch (error) {
    notify(`This is a fault in tepui, not in the shader: ${(error as Error).message}`);
  }
  document.body.ariaBusy = `${timer !== undefined}`;
}

async function writeLink(): Promise<void> {
  history.replaceState(null, '', `#${await pack(sketch())}`);
}

function changed(): void {
  document.body.ariaBusy = 'true';
  offerChoices(editor.text);
  examples.selectedIndex = 1 + EXAMPLES.findIndex(({ source }) => source === editor.text);
  clearTimeout(timer);
  timer = setTimeout(() => {
    timer = undefined;
    notify('');
    writeLink();
    update();
  }, PAUSE);
}

/** The address stays as it is, so that a damaged link can still be looked at. */
function open(given: Sketch): void {
  stage.value = given.stage;
  wanted = given.entryPoint;
  optimize.checked = given.optimize;
  minify.checked = given.minify;
  last = undefined;
  outputs.show(undefined);
  preview.clear();
  editor.replace(given.source);
  changed();
  clearTimeout(timer);
  timer = undefined;
  update();
}

async function openLink(): Promise<void> {
  const first = { ...EXAMPLES[0], optimize: true, minify: false };
  try {
    open(location.hash.length > 1 ? await unpack(location.hash.slice(1)) : first);
    notify('');
  } catch (error) {
    notify((error as Error).message);
    if (editor.text === '') open(first);
  }
}

async function share(): Promise<void> {
  await writeLink();
  try {
    await navigator.clipboard.writeText(location.href);
    byId('share').textContent = 'Copied';
    setTimeout(() => byId('share').replaceChildren('Copy link'), 1500);
  } catch {
    notify('The browser keeps its clipboard closed. The link is in the address bar.');
  }
}

stage.append(...STAGES.map((name) => new Option(name.replace('_', ' '), name)));
examples.append(element('option', { hidden: true }, 'Examples'), ...EXAMPLES.map(({ title }) => new Option(title)));
examples.onchange = async () => {
  const example = EXAMPLES[examples.selectedIndex - 1];
  // A new entry in the history, so that going back finds the edits.
  history.pushState(null, '', location.href);
  open({ ...sketch(), ...example, entryPoint: undefined });
  notify('');
  await writeLink();
};
entryPoint.onchange = () => {
  wanted = entryPoint.value;
};
byId('settings').onchange = changed;
byId('share').onclick = share;
byId('theme').onclick = () => {
  const { dataset } = document.documentElement;
  const isDark = dataset.theme ? dataset.theme === 'dark' : matchMedia('(prefers-color-scheme: dark)').matches;
  dataset.theme = isDark ? 'light' : 'dark';
};
addEventListener('hashchange', openLink);
openLink();
