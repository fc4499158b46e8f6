/** Reads the types, constants and global variables. An unsupported one is an error only if the code uses it. */
import type { Inst } from '../../ir/nodes.js';
import { Decoration, Spv, SpvBuiltIn } from '../../spirv/enums.generated.js';
import { resultWords, spirvName } from '../../spirv/grammar.js';
import { CORE_OPERATIONS } from '../../spirv/operations.js';
import type { Specialization } from '../shared/specialization.js';
import { ARITHMETIC } from './arithmetic.js';
import { Unsupported, unsupported } from './binary.js';
import { COMPOSITES } from './composites.js';
import { CONSTANTS, isSpecConstant, Specializer } from './constants.js';
import { matrixHandlerAt } from './cooperative-matrices.js';
import type { EntryPoint } from './entry-point.js';
import { readModes } from './execution-modes.js';
import { handlerFor } from './instructions.js';
import type { Handler, Reader } from './reader.js';
import { TypeReader } from './types.js';
import { VariableReader } from './variables.js';

/** These declarations need no reading, because their ids are looked up where they are used. */
const PASSIVE: readonly Spv[] = [
  Spv.ExtInstImport,
  Spv.ExtInst,
  Spv.ExtInstWithForwardRefsKHR,
  Spv.String,
  Spv.DecorationGroup,
  Spv.TypeFunction,
];

/** Reads `OpSpecConstantOp` as the instruction that it holds. */
function specConstantOperation(r: Reader): ReturnType<Handler> {
  const opcode: Spv = r.binary.word(3);
  const isPure =
    CORE_OPERATIONS.fromSpirv(opcode) ||
    ARITHMETIC[opcode] ||
    COMPOSITES[opcode] ||
    opcode === Spv.CooperativeMatrixLengthKHR;
  const handler = isPure && handlerFor(opcode);
  if (!handler) throw new Unsupported(`${spirvName('Op', opcode)} on specialization constants`);
  r.binary.unwrap();
  return (matrixHandlerAt(r) ?? handler)(r);
}

/** Reads all declarations. The caller must `finish` the returned reader once the functions are read. */
export function readDeclarations(r: Reader, entry: EntryPoint, specialization: Specialization): VariableReader {
  const { binary, survey, b } = r;
  const types = new TypeReader(r);
  const variables = new VariableReader(r, entry.variables);
  const specializer = new Specializer(r, specialization);
  let workgroupSize: Inst | undefined;
  const specConstant: Handler = () => specializer.read();

  const readConstant = (handler: Handler): void => {
    r.run(matrixHandlerAt(r) ?? handler);
    const id = binary.word(2);
    if (survey.annotationsOf(id).get(Decoration.BuiltIn) === SpvBuiltIn.WorkgroupSize) workgroupSize = r.valueOf(id);
  };

  const read = (): void => {
    const { opcode } = binary;
    const type = types.read();
    if (type) r.types[type.id] = type;
    else if (opcode === Spv.Variable) variables.read();
    else if (CONSTANTS[opcode]) readConstant(CONSTANTS[opcode]);
    else if (isSpecConstant(opcode)) readConstant(specConstant);
    else if (opcode === Spv.SpecConstantOp) readConstant(specConstantOperation);
    else if (!PASSIVE.includes(opcode)) {
      if (opcode === Spv.Label || handlerFor(opcode)) binary.invalid(`${binary.name} stands outside any function`);
      throw unsupported('Op', opcode);
    }
  };

  b.folds = true;
  for (const at of survey.declarations) {
    binary.seek(at);
    try {
      read();
    } catch (error) {
      if (!(error instanceof Unsupported)) throw error;
      binary.seek(at);
      r.refused.set(binary.word(resultWords(binary.opcode) || 1), error);
    }
  }
  readModes(r, types, entry, workgroupSize);
  b.folds = false;
  return variables;
}
