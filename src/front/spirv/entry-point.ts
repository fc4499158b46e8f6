/** Chooses the entry point, and reads its execution modes. */
import type { Stage } from '../../ir/interface.js';
import type { Inst } from '../../ir/nodes.js';
import { U32, vectorOf } from '../../ir/types.js';
import { COUNTED_MODES, EXECUTION_MODELS, PLAIN_MODES } from '../../spirv/enumerants.js';
import { ExecutionMode, ExecutionModel, Spv } from '../../spirv/enums.generated.js';
import { spirvName } from '../../spirv/grammar.js';
import { type Binary, unsupported } from './binary.js';
import type { Reader } from './reader.js';
import type { Survey } from './survey.js';
import type { TypeReader } from './types.js';

export interface EntryPoint {
  readonly at: number;
  readonly id: number;
  readonly name: string;
  readonly stage: Stage;
  /** The global variables that it lists. */
  readonly variables: readonly number[];
}

/** What the IR has without saying so. */
const IMPLIED_MODES: readonly ExecutionMode[] = [
  ExecutionMode.OriginUpperLeft,
  ExecutionMode.DepthReplacing,
  ExecutionMode.Xfb,
  ExecutionMode.LocalSizeHint,
  ExecutionMode.LocalSizeHintId,
];

/** The code means the same without these, but for what they promise in corner cases. */
const DROPPED_MODES: readonly ExecutionMode[] = [
  ExecutionMode.DenormPreserve,
  ExecutionMode.DenormFlushToZero,
  ExecutionMode.SignedZeroInfNanPreserve,
  ExecutionMode.RoundingModeRTE,
  ExecutionMode.RoundingModeRTZ,
  ExecutionMode.FPFastMathDefault,
  ExecutionMode.SubgroupUniformControlFlowKHR,
  ExecutionMode.MaximallyReconvergesKHR,
];

export function chooseEntryPoint(binary: Binary, survey: Survey, stage?: Stage, name?: string): EntryPoint {
  const all = survey.entryPoints.map((at) => {
    binary.seek(at);
    const model = binary.word(1);
    const variables = binary.rest(binary.afterString(3));
    return {
      at,
      model,
      id: binary.word(2),
      name: binary.string(3),
      stage: EXECUTION_MODELS.fromSpirv(model),
      variables,
    };
  });
  binary.seek(all[0]?.at ?? 0);
  if (all.length === 0) binary.invalid('the module has no entry point');
  const list = (entries: typeof all): string =>
    entries.map((entry) => `'${entry.name}' (${entry.stage ?? spirvName('ExecutionModel', entry.model)})`).join(', ');
  const fitting = all.filter((entry) => (stage ?? entry.stage) === entry.stage && (name ?? entry.name) === entry.name);
  if (fitting.length > 1)
    binary.fail(`the module has several entry points: ${list(fitting)}`, 'choose one by its name or its stage');
  if (fitting.length === 0) {
    const wanted = `${stage ? `${stage} ` : ''}entry point${name === undefined ? '' : ` '${name}'`}`;
    binary.fail(`the module has no ${wanted}: it has ${list(all)}`);
  }
  const [chosen] = fitting;
  binary.seek(chosen.at);
  if (!chosen.stage)
    return binary.fail(`${familyOf(chosen.model)} shaders are not supported: the entry point is ${list(fitting)}`);
  for (const id of chosen.variables) survey.definitionOf(id);
  return { ...chosen, stage: chosen.stage };
}

function familyOf(model: ExecutionModel): string {
  const name = spirvName('ExecutionModel', model);
  if (model >= ExecutionModel.RayGenerationKHR && model <= ExecutionModel.CallableKHR) return 'ray tracing';
  return /^(Task|Mesh)/.test(name) ? 'mesh and task' : name;
}

/** A constant that is decorated as the workgroup's size, `sizeConstant`, overrules the modes. */
export function readModes(r: Reader, types: TypeReader, entry: EntryPoint, sizeConstant: Inst | undefined): void {
  const { binary, module, b } = r;
  const { modes } = module;
  let axes: Inst[] | undefined;
  for (const at of r.survey.modes) {
    binary.seek(at);
    if (binary.word(1) !== entry.id) continue;
    const mode = binary.word(2);
    const plain = PLAIN_MODES.find(([number]) => number === mode);
    const counted = COUNTED_MODES.find(([number]) => number === mode);
    if (plain) Object.assign(modes, { [plain[1]]: plain[2] });
    else if (counted) modes[counted[1]] = binary.word(3);
    else if (mode === ExecutionMode.LocalSize || mode === ExecutionMode.LocalSizeId)
      axes = [3, 4, 5].map((i) => (binary.opcode === Spv.ExecutionModeId ? r.value(i) : b.uint(binary.word(i))));
    else if (DROPPED_MODES.includes(mode))
      binary.diagnostics.warn(binary.span, `the execution mode ${spirvName('ExecutionMode', mode)} is left out`);
    else if (!IMPLIED_MODES.includes(mode)) throw unsupported('ExecutionMode', mode, 'execution mode');
  }
  if (module.stage !== 'compute') return;
  binary.seek(entry.at);
  if (sizeConstant) axes = b.parts(b.cast(sizeConstant, vectorOf(U32, 3)));
  if (!axes) r.binary.invalid('a compute shader must give the size of its workgroup');
  modes.workgroupSize = axes.map((axis) => {
    const [size, override] = types.size(axis);
    return override ?? size;
  });
}
