/** The playground: from each edit to the outputs, the errors, the preview and the link. */
import { languageOf } from '../src/driver/language.js';
import { type EntryPointName, entryPointsIn } from '../src/front/wgsl/outline.js';
import type { Diagnostic } from '../src/index.js';
import { aShader, STAGES, type Stage } from '../src/ir/interface.js';
import type { Location } from '../src/source/files.js';
import { byId, copy, element, notify } from './dom.js';
import { SourceEditor } from './editor.js';
import { EXAMPLES } from './examples.js';
import { pack, type Sketch, unpack, type View } from './link.js';
import { Outputs, TARGETS } from './outputs.js';
import { Preview } from './preview.js';
import { oneAtATime, startWorker } from './remote.js';
import { stageMarkedIn } from './stages.js';
import { TracePanel } from './trace-panel.js';
import type { Output, Step, Target } from './worker/compile.js';

/** How many milliseconds typing must pause for. */
const PAUSE = 150;

const worker = startWorker();
const stage = byId<HTMLSelectElement>('stage');
const entryPoint = byId<HTMLSelectElement>('entry-point');
const examples = byId<HTMLSelectElement>('examples');
const optimize = byId<HTMLInputElement>('optimize');
const minify = byId<HTMLInputElement>('minify');
const update = oneAtATime(compileSketch);
const outputs = new Outputs(() => {
  update();
  viewChanged();
});
const editor = new SourceEditor(byId('source'), {
  edited(isReplaced) {
    // A shader with no mark of its stage is nearly always a fragment shader.
    if (isReplaced && !isStageChosen) stage.value = stageMarkedIn(editor.text) ?? 'fragment';
    isStageChosen = false;
    changed();
  },
  moved(line) {
    outputs.follow(line);
    trace.follow(line);
  },
});
const trace = new TracePanel(editor);
const preview = new Preview(trace, viewChanged);

let timer: ReturnType<typeof setTimeout> | undefined;
let linkTimer: ReturnType<typeof setTimeout> | undefined;
/** Whether the visitor has chosen the stage since the last edit, and so for the shader that is pasted next. */
let isStageChosen = false;
/** The last sketch that was compiled, as JSON, and what came of it. */
let last: { key: string; results: Record<Target, Output>; steps: Partial<Record<Target, Step[]>> } | undefined;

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
}

const stageName = (name: Stage): string => name.replace('_', ' ');

/** If the text is marked as another stage's, its errors are probably due to that. */
function adviceOnStage(): HTMLElement[] {
  const marked = stage.hidden ? undefined : stageMarkedIn(editor.text);
  if (!marked || marked === stage.value) return [];
  const onclick = (): void => {
    stage.value = marked;
    changed();
  };
  const parts = [`This looks like ${aShader(stageName(marked))}.`, element('u', {}, 'Compile it as one')];
  return [element('li', { className: 'advice' }, element('button', { onclick }, ...parts))];
}

function showProblems(diagnostics: readonly Diagnostic[], isValid: boolean): void {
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
  byId('problems').replaceChildren(...(isValid ? [] : adviceOnStage()), ...items);
}

async function compileSketch(): Promise<void> {
  const current = sketch();
  const key = JSON.stringify(current);
  const { target, tab } = outputs;
  try {
    const known: typeof last =
      last?.key === key ? last : { key, results: await worker('compileAll', current), steps: {} };
    if (tab === 'passes') known.steps[target] ??= await worker('tracePasses', current, target);
    // Whatever has changed meanwhile has asked for another update.
    if (key !== JSON.stringify(sketch()) || target !== outputs.target) return;
    const isNew = known !== last;
    last = known;

    // While the source has errors, as it does halfway through an edit, the last outputs stay, dimmed.
    const { results, steps } = known;
    const reflection = results.wgsl.reflection ?? results.spirv.reflection ?? results['glsl-es'].reflection;
    const { diagnostics, failure, milliseconds } = results[target];
    showProblems(diagnostics, reflection !== undefined);
    document.body.classList.toggle('stale', !reflection);
    if (reflection) outputs.show(results, steps[target]);
    if (reflection && isNew) preview.show({ ...current, reflection });
    if (!reflection) preview.wait();
    trace.refresh();
    byId('status').textContent = failure
      ? `Not compiled${reflection ? ` to ${TARGETS[target]}` : ''}`
      : `Compiled to ${TARGETS[target]} in ${milliseconds.toFixed(1)} ms`;
  } catch (error) {
    notify(`This is a fault in tepui, not in the shader: ${(error as Error).message}`);
  }
  document.body.ariaBusy = `${timer !== undefined}`;
}

async function writeLink(): Promise<void> {
  history.replaceState(null, '', `#${await pack({ ...sketch(), ...outputs.view, ...preview.view })}`);
}

/** Browsers limit how often the address may change, so a slider must come to rest first. */
function viewChanged(): void {
  clearTimeout(linkTimer);
  linkTimer = setTimeout(writeLink, PAUSE);
}

function changed(): void {
  document.body.ariaBusy = 'true';
  outputs.outdate();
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
function open(given: Sketch & View): void {
  wanted = given.entryPoint;
  optimize.checked = given.optimize;
  minify.checked = given.minify;
  last = undefined;
  outputs.show(undefined);
  outputs.restore(given);
  preview.restore(given);
  editor.replace(given.source);
  stage.value = given.stage;
  changed();
  clearTimeout(linkTimer);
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
  await copy(byId('share'), location.href, 'The link is in the address bar.');
}

stage.append(...STAGES.map((name) => new Option(stageName(name), name)));
examples.append(element('option', { hidden: true }, 'Examples'), ...EXAMPLES.map(({ title }) => new Option(title)));
examples.onchange = async () => {
  const example = EXAMPLES[examples.selectedIndex - 1];
  // A new entry in the history, so that going back finds the edits.
  history.pushState(null, '', location.href);
  open({ ...sketch(), ...example, entryPoint: undefined });
  notify('');
  await writeLink();
};
stage.onchange = () => {
  isStageChosen = true;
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
