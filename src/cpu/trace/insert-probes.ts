/**
 * Marks the values that a trace shows. A probe is a `print` whose immediate numbers a row of a table.
 *
 *   store (access @data, %i), %x   =>   store (access @data, %i), %x;  print[7] %i, %x      row 7: data[…] = …
 *
 * This runs before any other pass changes the code, so a trace shows the author's variables and none of a lowering's.
 */
import { variableUses } from '../../analysis/variable-uses.js';
import { typeNamerFor } from '../../interface/type-names.js';
import { Builder } from '../../ir/builder.js';
import { after, before, type Cursor, startOf } from '../../ir/cursor.js';
import { imageOperands } from '../../ir/image-operands.js';
import type { Module } from '../../ir/module.js';
import type { Func, Inst } from '../../ir/nodes.js';
import { Op } from '../../ir/op.js';
import { hasTrait, isAtomic } from '../../ir/opcodes/table.js';
import { Trait } from '../../ir/opcodes/traits.js';
import { containsType, isHandle } from '../../ir/type-queries.js';
import { type Type, VOID } from '../../ir/types.js';
import { walk } from '../../ir/walk.js';
import type { Pass } from '../../pass/pass.js';
import { type Path, pathOf } from '../interpreter/describe.js';
import type { TraceEntry } from './entries.js';

/** A probe's operands are the indices of `path`, then those of `operation`, and last the value. */
export interface Probe {
  readonly kind: TraceEntry['kind'];
  readonly functionName: string;
  /** The text of a variable's part, with the indices that are known only at run time. */
  readonly path: Path;
  readonly type?: Type;
  readonly typeName?: string;
  readonly operation?: Inst;
}

const isData = (type: Type): boolean =>
  type !== VOID && !containsType(type, (part) => isHandle(part) || part.kind === 'pointer');

/** Whether an instruction computes something, rather than move, load or address a value. */
function isOperation({ op, type }: Inst): boolean {
  return isData(type) && op !== Op.call && !hasTrait(op, Trait.move | Trait.variable | Trait.construct);
}

function probeFunction(module: Module, fn: Func, probes: Probe[]): void {
  const b = new Builder(module);
  const nameOf = typeNamerFor(module);
  const probe = (kind: Probe['kind'], path: Path, value?: Inst, operation?: Inst): void => {
    if (value && !isData(value.type)) return;
    const indices = path.filter((step) => typeof step !== 'string');
    const operands = operation?.args.filter(({ type }) => isData(type)) ?? [];
    const type = value?.type;
    probes.push({ kind, functionName: fn.name, path, type, typeName: type && nameOf(type), operation });
    b.emit(Op.print, VOID, [...indices, ...operands, ...(value ? [value] : [])], probes.length, '');
  };
  const at = (cursor: Cursor, { span }: Pick<Inst, 'span'>): void => {
    b.moveTo(cursor).span = span;
  };

  // What a front end adds has the span of a parameter or of the function: zeros, copies, and the `main` of Shadertoy.
  const added = new Set(module.wording.texts.length > 0 ? [fn.span, ...fn.params.map(({ span }) => span)] : []);
  const written: Inst[] = [];
  walk(fn.body, (inst) => {
    if (!added.has(inst.span)) written.push(inst);
  });

  const start = startOf(fn.body);
  if (fn === module.entry) {
    at(start, fn);
    for (const { space, pointer } of variableUses(module).keys())
      if (space === 'input') probe('input', pathOf(pointer), b.load(pointer));
  }
  for (const param of fn.params) {
    at(start, param.span ? param : fn);
    probe('argument', [param.name || '_'], param);
  }

  for (const inst of written) {
    const { op, args } = inst;
    at(before(inst), inst);
    if (op === Op.discard) probe('discard', []);
    else if (op === Op.return && args.length > 0) probe('return', [], args[0]);
    // A construct with a result is an operator, such as `&&`.
    else if ((op === Op.if || op === Op.switch) && inst.results.length === 0) probe('condition', [], args[0]);
    if (!inst.next) continue;
    at(after(inst), inst);
    if (op === Op.store || op === Op.atomicStore) {
      if (pathOf(args[0]).length > 0) probe('assignment', pathOf(args[0]), args[1]);
    } else if (op === Op.imageStore) probe('assignment', pathOf(inst), imageOperands(inst).texel);
    else if (op === Op.call) {
      const changed = args.filter(({ type }) => type.kind === 'pointer' && type.space === 'function');
      for (const arg of changed) if (pathOf(arg).length > 0) probe('assignment', pathOf(arg), b.load(arg));
    } else if (isOperation(inst)) {
      const hasSubject = isAtomic(op) || (args.length > 0 && !isData(args[0].type));
      probe('operation', hasSubject ? pathOf(args[0]) : [], inst, inst);
    }
  }
}

/** Appends a row to `probes` for each probe that it inserts. Rows are numbered from 1. */
function insertProbes(module: Module, probes: Probe[]): boolean {
  for (const fn of module.functions) probeFunction(module, fn, probes);
  return true;
}

export const insertingProbes = (probes: Probe[]): Pass<unknown> => ({
  name: 'insert-probes',
  run: (module) => insertProbes(module, probes),
});
