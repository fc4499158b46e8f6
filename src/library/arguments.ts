/**
 * Narrows what a user passes to the classes behind the public interfaces. Not every caller has a type checker, so a
 * wrong argument is a `TypeError` here, at the user's own line, and not a crash in some later pass.
 */
import { unknownName } from '../driver/option-checks.js';
import { moduleOfThisCopy } from '../driver/read-ir.js';
import { isModule } from '../driver/sources.js';
import type { Cursor } from '../ir/cursor.js';
import type { Module } from '../ir/module.js';
import { Func, Inst, Region, resolve } from '../ir/nodes.js';
import { Op, opNamed } from '../ir/op.js';
import type * as Public from '../ir/public.js';

function describeArgument(given: unknown): string {
  if (given instanceof Inst) return `the ${given.opcode} instruction`;
  if (typeof given === 'function') return 'a function';
  if (typeof given === 'string') return `'${given.length > 40 ? `${given.slice(0, 40)}…` : given}'`;
  return Array.isArray(given) ? 'an array' : Object(given) === given ? 'this object' : String(given);
}

export function wrongArgument(wanted: string, given: unknown): TypeError {
  return new TypeError(`expected ${wanted}, not ${describeArgument(given)}`);
}

export function ownModule(module: Public.Module): Module {
  if (isModule(module)) return moduleOfThisCopy(module);
  throw wrongArgument('a module', module);
}

export function ownFunction(fn: Public.Func): Func {
  if (fn instanceof Func) return fn;
  throw wrongArgument('a function of the IR', fn);
}

export function ownRegion(region: Public.Region): Region {
  if (region instanceof Region) return region;
  throw wrongArgument('a region', region);
}

export function ownInst(inst: Public.Inst): Inst {
  if (inst instanceof Inst) return inst;
  throw wrongArgument('an instruction or a value of the IR', inst);
}

/** A value to use as an operand. If the user has kept one that was replaced since, this is its replacement. */
export function ownValue(value: Public.Inst): Inst {
  return resolve(ownInst(value));
}

/** Whether a value is in the list of a region, as constants, parameters, results and removed instructions are not. */
export function isListed(inst: Inst): boolean {
  return inst.parent !== null && inst.op !== Op.param && inst.op !== Op.result;
}

export function listedInst(given: Public.Inst): Inst {
  const inst = ownInst(given);
  if (isListed(inst)) return inst;
  throw new TypeError(`this ${inst.opcode} is in no region's list of instructions`);
}

export function ownCursor(cursor: Public.Cursor): Cursor {
  if (!(cursor?.region instanceof Region)) throw wrongArgument('a cursor, such as before(inst)', cursor);
  const next = cursor.next && ownInst(cursor.next);
  if (next && next.parent !== cursor.region)
    throw new TypeError(`this cursor is no longer valid, because the ${next.opcode} after it was moved or removed`);
  return { region: cursor.region, next };
}

export function ownOpcode(name: Public.Opcode): Op {
  if (typeof name !== 'string') throw wrongArgument('the name of an operation', name);
  const op = opNamed(name);
  if (op !== undefined) return op;
  const names = Object.values(Op).filter((one) => typeof one === 'string');
  throw unknownName(`there is no operation '${name}'`, name, names);
}

export function ownCallback<Callback>(callback: Callback): Callback {
  if (typeof callback === 'function') return callback;
  throw wrongArgument('a function', callback);
}
