/** Chooses the entry point. */
import { chooseEntryPoint, type EntryPointChoice, listEntryPoints } from '../../interface/choose-entry-point.js';
import type { Stage } from '../../ir/interface.js';
import { EXECUTION_MODELS } from '../../spirv/enumerants.js';
import type { ExecutionModel } from '../../spirv/enums.generated.js';
import { spirvName } from '../../spirv/grammar.js';
import type { Binary } from './binary.js';
import type { Survey } from './survey.js';

export interface EntryPoint {
  readonly at: number;
  readonly id: number;
  readonly name: string;
  readonly stage: Stage;
  /** The ids of the global variables in the entry point's interface. */
  readonly variables: readonly number[];
}

/** For an execution model that the IR lacks, the stage is the name of that model. */
interface Candidate extends Omit<EntryPoint, 'stage'> {
  readonly model: ExecutionModel;
  readonly stage: string;
}

function candidateAt(binary: Binary, at: number): Candidate {
  binary.seek(at);
  const model = binary.word(1);
  const variables = binary.rest(binary.afterString(3));
  const stage = EXECUTION_MODELS.fromSpirv(model) ?? spirvName('ExecutionModel', model);
  return { at, model, id: binary.word(2), name: binary.string(3), stage, variables };
}

export function readEntryPoint(binary: Binary, survey: Survey, choice: EntryPointChoice): EntryPoint {
  if (survey.entryPoints.length === 0) binary.invalid('the module has no entry point');
  const all = survey.entryPoints.map((at) => candidateAt(binary, at));
  binary.seek(all[0].at);
  const chosen = chooseEntryPoint(all, choice, (message, hint) => binary.fail(message, hint));
  binary.seek(chosen.at);
  if (!EXECUTION_MODELS.fromSpirv(chosen.model))
    binary.fail(`${chosen.stage} shaders are not supported: the entry point is ${listEntryPoints([chosen])}`);
  for (const id of chosen.variables) survey.definitionOf(id);
  return chosen as EntryPoint;
}
