/**
 * Variable pointers. The IR's pointers are paths from a known root, so one that is chosen at run time becomes a number
 * for its variable and an offset in scalars. Using it branches on the first, and works the indices out of the second:
 *
 *   %p = select %c, &a[i], &b[j].y;  load %p   =>   %p = select %c, (A, i), (B, 2j + 1)
 *                                                    if %p.x == A { load a[%p.y] } else { load b[%p.y / 2].y }
 */
import { isReadOnlySpace } from '../../ir/interface.js';
import { type Inst, rootOf } from '../../ir/nodes.js';
import { Op } from '../../ir/op.js';
import { containsType, isComposite, partCount, partType } from '../../ir/type-queries.js';
import { I32, type Type, U32, VOID } from '../../ir/types.js';
import { physicalPointer } from './addresses.js';
import { Unsupported } from './binary.js';
import type { Reader } from './reader.js';
import { VARIABLE_POINTER } from './types.js';

export function isWritable({ module }: Reader, pointer: Inst): boolean {
  const root = rootOf(pointer);
  return (
    !isReadOnlySpace(pointer.space, module.stage) && !(root.op === Op.global && root.variable.decorations.readonly)
  );
}

/** The number that identifies a variable in an address. 0 is the null pointer. */
const numberOf = (root: Inst): number => root.id + 1;

function scalarCount(type: Type): number {
  if (type.kind === 'array' && (type.length === 0 || type.override))
    throw new Unsupported('a variable pointer past an array whose length is not fixed');
  if (type.kind === 'struct') return memberStart(type, type.members.length);
  return isComposite(type) ? partCount(type) * scalarCount(partType(type, 0)) : 1;
}

function memberStart(struct: Type, member: number): number {
  let start = 0;
  for (let i = 0; i < member; i++) start += scalarCount(partType(struct, i));
  return start;
}

function advance({ b }: Reader, address: Inst, count: Inst, scalars: number): Inst {
  const distance = b.op(Op.mul, b.convert(count, U32), b.uint(scalars));
  return b.construct(VARIABLE_POINTER, [b.extract(address, 0), b.op(Op.add, b.extract(address, 1), distance)]);
}

export function advanceByElements(r: Reader, address: Inst, count: Inst, element: Type): Inst {
  return advance(r, address, count, scalarCount(element));
}

export function addressOfPart(r: Reader, address: Inst, whole: Type, index: Inst): Inst {
  if (whole.kind !== 'struct') return advanceByElements(r, address, index, partType(whole, 0));
  return advance(r, address, r.b.uint(1), memberStart(whole, index.number));
}

/** How many values of `element` lie between two addresses. */
export function distance({ b }: Reader, to: Inst, from: Inst, element: Type): Inst {
  const scalars = b.cast(b.op(Op.sub, b.extract(to, 1), b.extract(from, 1)), I32);
  return b.op(Op.div, scalars, b.int(scalarCount(element)));
}

/** Returns a value in a form that can be selected, passed and stored. A pointer becomes its address. */
export function asData(r: Reader, value: Inst): Inst {
  if (value.type.kind !== 'pointer') return value;
  if (value.op === Op.access) return addressOfPart(r, asData(r, value.args[0]), value.args[0].pointee, value.args[1]);
  if (value.op !== Op.global) r.binary.invalid('a pointer to a local variable cannot be chosen or kept at run time');
  return r.module.constant(VARIABLE_POINTER, [numberOf(value), 0]);
}

type Use = (pointer: Inst) => Inst;

/** Calls `use` on the pointer in word `i`. For a variable pointer, it builds a branch for each possible target. */
export function dereference(r: Reader, i: number, writes: boolean, use: Use): Inst | undefined {
  if (r.values[r.binary.word(i)]?.type.kind === 'address') return use(physicalPointer(r, i));
  const pointer = r.value(i);
  if (pointer.type.kind !== 'pointer') return dereferenceAddress(r, i, pointer, writes, use);
  if (writes && !isWritable(r, pointer)) r.binary.invalid(`${r.binary.name} writes to read-only memory`);
  return use(pointer);
}

function dereferenceAddress(r: Reader, i: number, pointer: Inst, writes: boolean, use: Use): Inst | undefined {
  const { b, binary } = r;
  const target = r.pointerType(i).parts[0].ir;
  if (pointer.type !== VARIABLE_POINTER) b.mismatch([pointer.type]);
  const holdsTarget = (type: Type): boolean => containsType(type, (part) => part === target);

  /** Builds a chain of branches that takes the first option whose test holds, or else the last. */
  const choose = <T>(options: T[], test: (option: T) => Inst, arm: (option: T) => Inst[]): Inst[] => {
    if (options.length === 1) return arm(options[0]);
    const choice = b.block((block) => {
      for (const option of options.slice(0, -1)) b.if(test(option), () => b.exit(block, arm(option)));
      return arm(options[options.length - 1]);
    });
    return [...choice.results];
  };
  const descend = (base: Inst, offset: Inst): Inst[] => {
    const type = base.pointee;
    if (type === target) return [use(base)].filter((result) => result.type !== VOID);
    if (type.kind !== 'struct') {
      const size = b.uint(scalarCount(partType(type, 0)));
      return descend(b.access(base, b.op(Op.div, offset, size)), b.op(Op.rem, offset, size));
    }
    return choose(
      [...type.members.keys()].filter((member) => holdsTarget(partType(type, member))),
      (member) => b.op(Op.lt, offset, b.uint(memberStart(type, member + 1))),
      (member) => descend(b.access(base, member), b.op(Op.sub, offset, b.uint(memberStart(type, member)))),
    );
  };

  const mayUse = (root: Inst): boolean =>
    root.op === Op.global && holdsTarget(root.pointee) && (!writes || isWritable(r, root));
  const roots = r.origins
    .of(binary.word(i))
    .flatMap((id) => r.values[id] ?? [])
    .filter(mayUse);
  if (roots.length === 0) return undefined;
  for (const { variable } of roots) variable.decorations.referenced = true;
  const [result] = choose(
    roots,
    (root) => b.op(Op.eq, b.extract(pointer, 0), b.uint(numberOf(root))),
    (root) => descend(root, b.extract(pointer, 1)),
  );
  return result;
}
