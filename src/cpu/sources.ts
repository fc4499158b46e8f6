/** Decides which shaders `loadShader` compiles for each of its methods. */
import { languageOf } from '../driver/language.js';
import type { CompileOptions } from '../driver/options.js';
import {
  isModule,
  isWords,
  type NamedSource,
  named,
  type ProgramSources,
  sourcesByStage,
  type TextSource,
} from '../driver/sources.js';
import { checkWgsl } from '../front/wgsl/index.js';
import { chooseEntryPoint, listEntryPoints } from '../interface/choose-entry-point.js';
import type { Stage } from '../ir/interface.js';
import type { Module } from '../ir/public.js';
import { Diagnostics } from '../source/diagnostics.js';
import { NO_SPAN } from '../source/files.js';

export type Loadable = string | Uint32Array | Uint8Array | Module | ProgramSources;

/** The shaders by stage. The stage is undefined for a module that declares its own. */
export type Stages = ReadonlyMap<Stage | undefined, readonly NamedSource[]>;

export interface Shaders {
  /** What `call` finds its functions in. */
  readonly functions: Stages;
  /** What runs for `dispatch`, or for `render`. Throws a `TypeError` if the source cannot tell. */
  pipeline(method: 'dispatch' | 'render'): Stages;
  /** The option `entryPoint`, unless the stages already name theirs. */
  readonly entryPoint?: string;
  /** What to compile at once, so that errors in the source are thrown by `loadShader`. */
  readonly first: 'functions' | 'pipeline' | 'either' | undefined;
}

export function shadersOf(source: Loadable, options: CompileOptions): Shaders {
  const { stage, entryPoint, fileName: name = 'shader' } = options;
  if (typeof source !== 'string') {
    const isOne = isWords(source) || isModule(source);
    const stages: Stages = isOne ? new Map([[stage, [named(source, name)]]]) : sourcesByStage(source);
    return { functions: stages, pipeline: () => stages, entryPoint, first: 'pipeline' };
  }
  const text = { name, text: source };
  if (languageOf(text, options.language) === 'wgsl') return shadersOfWgsl(text, options);
  const stages: Stages = new Map([[stage ?? 'fragment', [text]]]);
  const pipeline = (): Stages => {
    if (stage) return stages;
    throw new TypeError("to dispatch or render, load the shader with a stage, such as { stage: 'compute' }");
  };
  // Functions that are only called need no `main`.
  return { functions: stages, pipeline, entryPoint, first: stage ? 'either' : 'functions' };
}

/** A WGSL module may hold whole pipelines of both kinds. The options narrow the choice where it has several. */
function shadersOfWgsl(source: TextSource, options: CompileOptions): Shaders {
  const diagnostics = new Diagnostics();
  const { entryPoints } = checkWgsl(source, options, diagnostics);
  const all = entryPoints.map((entry) => ({ name: entry.function.name, stage: entry.stage }));
  const chosen =
    options.entryPoint === undefined
      ? undefined
      : chooseEntryPoint(all, options, (message, hint) => diagnostics.fatal(NO_SPAN, message, hint));
  const stageOf = (stage: Stage, method: string): [Stage, TextSource[]] => {
    const fitting = chosen?.stage === stage ? [chosen] : all.filter((entry) => entry.stage === stage);
    if (fitting.length === 1) return [stage, [{ ...source, entryPoint: fitting[0].name }]];
    const choice = stage === 'compute' || !chosen ? 'the option entryPoint' : `{ ${stage}: { text, entryPoint }, … }`;
    throw new TypeError(
      fitting.length === 0
        ? `${method} needs a ${stage} entry point: the module has ${listEntryPoints(all)}`
        : `${method} needs one ${stage} entry point of ${listEntryPoints(fitting)}: choose it with ${choice}`,
    );
  };
  const drawsGeometry = options.stage !== 'fragment' && all.some(({ stage }) => stage === 'vertex');
  const drawn: Stage[] = drawsGeometry ? ['vertex', 'fragment'] : ['fragment'];
  const stages: Record<'dispatch' | 'render', Stage[]> = { dispatch: ['compute'], render: drawn };
  return {
    functions: new Map([[undefined, [source]]]),
    pipeline: (method) => new Map(stages[method].map((stage) => stageOf(stage, method))),
    first: undefined,
  };
}
