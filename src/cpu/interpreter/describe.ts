/** Formats operations and values for the checker's messages and for traces. */
import { imageOperands } from '../../ir/image-operands.js';
import { constantIndex, type Inst } from '../../ir/nodes.js';
import { Op } from '../../ir/op.js';
import { isAtomic } from '../../ir/opcodes/table.js';
import { scalarOf } from '../../ir/type-queries.js';
import type { Value } from '../../ir/values.js';
import type { ShaderValue } from '../call.js';

const OPERATORS: Partial<Record<Op, string>> = {
  [Op.add]: '+',
  [Op.sub]: '-',
  [Op.mul]: '*',
  [Op.div]: '/',
  [Op.rem]: '%',
  [Op.lt]: '<',
  [Op.le]: '<=',
  [Op.gt]: '>',
  [Op.ge]: '>=',
  [Op.eq]: '==',
  [Op.ne]: '!=',
  [Op.shl]: '<<',
  [Op.shr]: '>>',
  [Op.matAdd]: '+',
  [Op.matSub]: '-',
  [Op.matScale]: '*',
  [Op.matMul]: '*',
};

/** The GLSL names of the operations whose IR names differ. */
const FUNCTIONS: Partial<Record<Op, string>> = {
  [Op.inverseSqrt]: 'inversesqrt',
  [Op.atan2]: 'atan',
  [Op.frexpMantissa]: 'frexp',
  [Op.frexpExponent]: 'frexp',
};

export function formatValue(value: Value): string {
  if (typeof value === 'object') return `(${value.map(formatValue).join(', ')})`;
  return typeof value === 'number' && !Number.isSafeInteger(value) ? `${Number(value.toPrecision(7))}` : `${value}`;
}

/** The text of a part of a variable, with the indices that are known only at run time. */
export type Path = readonly (string | Inst)[];

const USES_FIRST_OPERAND = [Op.load, Op.uniformLoad, Op.store, Op.combine];

/** Spells what a pointer or an image refers to, or what an instruction accesses. A temporary has an empty path. */
export function pathOf(inst: Inst): Path {
  const { op, args } = inst;
  if (USES_FIRST_OPERAND.includes(op) || isAtomic(op)) return pathOf(args[0]);
  if (op === Op.texelPointer || op === Op.imageStore || op === Op.fetch) {
    const { image, coord, layer } = imageOperands(inst);
    return [...pathOf(image), ...[coord, layer].flatMap((index) => (index ? ['[', index, ']'] : []))];
  }
  if (op !== Op.access) return inst.name ? [inst.name] : [];
  const [base, index] = args;
  const [whole, known] = [base.pointee, constantIndex(index)];
  const member = whole.kind === 'struct' && whole.members[known as number].name;
  if (member && base.op === Op.global && (base.variable.decorations.anonymous || !base.name)) return [member];
  const start = pathOf(base);
  if (start.length === 0) return start;
  if (member) return [...start, `.${member}`];
  return whole.kind === 'vector' && known !== undefined ? [...start, `.${'xyzw'[known]}`] : [...start, '[', index, ']'];
}

export function spellPath(path: Path, read: (index: Inst) => Value): string {
  return path.map((step) => (typeof step === 'string' ? step : formatValue(read(step)))).join('');
}

/** The most elements of an array that `formatData` shows. */
const MOST_ELEMENTS = 16;

export function formatData(value: ShaderValue): string {
  if (typeof value !== 'object') return formatValue(value);
  if (!Array.isArray(value)) {
    const members = Object.entries(value).map(([name, member]) => `${name}: ${formatData(member)}`);
    return `{ ${members.join(', ')} }`;
  }
  const rest = value.length > MOST_ELEMENTS ? `, and ${value.length - MOST_ELEMENTS} more` : '';
  return `(${value.slice(0, MOST_ELEMENTS).map(formatData).join(', ')}${rest})`;
}

/** `subject` names a first operand that is not among `args`, such as a texture. */
export function describeOperation(inst: Inst, args: readonly Value[], subject = ''): string {
  const { op, type } = inst;
  const operands = [...(subject ? [subject] : []), ...args.map(formatValue)];
  const operator = op === Op.mod && scalarOf(type).class !== 'float' ? '%' : OPERATORS[op];
  if (operator) return operands.join(` ${operator} `);
  const name = op === Op.intrinsic ? inst.intrinsic : (FUNCTIONS[op] ?? Op[op]);
  return `${op === Op.convert ? scalarOf(type).class : name}(${operands.join(', ')})`;
}
