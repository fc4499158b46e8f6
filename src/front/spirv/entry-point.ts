/** Chooses the entry point. */
import type { Stage } from '../../ir/interface.js';
import { EXECUTION_MODELS } from '../../spirv/enumerants.js';
import { ExecutionModel } from '../../spirv/enums.generated.js';
import { spirvName } from '../../spirv/grammar.js';
import type { Binary } from './binary.js';
import type { Survey } from './survey.js';

export interface EntryPoint {
  readonly at: number;
  readonly id: number;
  readonly name: string;
  readonly stage: Stage;
  /** The global variables that it lists. */
  readonly variables: readonly number[];
}

/** The stage is undefined for an execution model that the IR lacks. */
interface Candidate extends Omit<EntryPoint, 'stage'> {
  readonly model: ExecutionModel;
  readonly stage: Stage | undefined;
}

function candidateAt(binary: Binary, at: number): Candidate {
  binary.seek(at);
  const model = binary.word(1);
  const variables = binary.rest(binary.afterString(3));
  return { at, model, id: binary.word(2), name: binary.string(3), stage: EXECUTION_MODELS.fromSpirv(model), variables };
}

function list(entries: readonly Candidate[]): string {
  return entries
    .map(({ name, stage, model }) => `'${name}' (${stage ?? spirvName('ExecutionModel', model)})`)
    .join(', ');
}

export function chooseEntryPoint(binary: Binary, survey: Survey, stage?: Stage, name?: string): EntryPoint {
  if (survey.entryPoints.length === 0) binary.invalid('the module has no entry point');
  const all = survey.entryPoints.map((at) => candidateAt(binary, at));
  binary.seek(all[0].at);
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
    binary.fail(`${familyOf(chosen.model)} shaders are not supported: the entry point is ${list(fitting)}`);
  for (const id of chosen.variables) survey.definitionOf(id);
  return chosen as EntryPoint;
}

function familyOf(model: ExecutionModel): string {
  const name = spirvName('ExecutionModel', model);
  if (model >= ExecutionModel.RayGenerationKHR && model <= ExecutionModel.CallableKHR) return 'ray tracing';
  return /^(Task|Mesh)/.test(name) ? 'mesh and task' : name;
}
