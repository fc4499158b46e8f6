/**
 * Variable pointers. The IR's pointers are paths from a known root, so one that is chosen at run time becomes a number
 * for its variable and an offset in scalars. Using it branches on the first, and works the indices out of the second:
 *
 *   %p = select %c, &a[i], &b[j].y;  load %p   =>   %p = select %c, (A, i), (B, 2j + 1)
 *                                                    if %p.x == A { load a[%p.y] } else { load b[%p.y / 2].y }
 */
import { constantIndex, type Inst } from '../../ir/nodes.js';
import { Op } from '../../ir/op.js';
import { containsType, I32, isComposite, partCount, partType, type Type, U32, VOID } from '../../ir/types.js';
import { Spv } from '../../spirv/enums.generated.js';
import { grammarOf } from '../../spirv/grammar.js';
import { Unsupported } from './binary.js';
import type { Reader } from './reader.js';
import { ADDRESS } from './types.js';

const WRITABLE = ['function', 'private', 'workgroup', 'output', 'storage', 'counter', 'texel'];

export function isWritable(pointer: Inst): boolean {
  return WRITABLE.includes(pointer.space);
}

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
  return b.construct(ADDRESS, [b.extract(address, 0), b.op(Op.add, b.extract(address, 1), distance)]);
}

export function advanceByElements(r: Reader, address: Inst, count: Inst, element: Type): Inst {
  return advance(r, address, count, scalarCount(element));
}

export function addressOfPart(r: Reader, address: Inst, whole: Type, index: Inst): Inst {
  if (whole.kind !== 'struct') return advanceByElements(r, address, index, partType(whole, 0));
  return advance(r, address, r.b.uint(1), memberStart(whole, constantIndex(index) as number));
}

/** How many values of `element` lie between two addresses. */
export function distance({ b }: Reader, to: Inst, from: Inst, element: Type): Inst {
  const scalars = b.cast(b.op(Op.sub, b.extract(to, 1), b.extract(from, 1)), I32);
  return b.op(Op.div, scalars, b.int(scalarCount(element)));
}

/** A value in the form that can be selected, passed on and stored: for a pointer, its address. */
export function asData(r: Reader, value: Inst): Inst {
  if (value.type.kind !== 'pointer') return value;
  if (value.op === Op.access) return addressOfPart(r, asData(r, value.args[0]), value.args[0].pointee, value.args[1]);
  if (value.op !== Op.global) r.binary.invalid('a pointer to a local variable cannot be chosen or kept at run time');
  return r.module.constant(ADDRESS, [value.id, 0]);
}

/** For each pointer's id, the global variables that it may point into. */
const origins = new WeakMap<Reader, (id: number) => Inst[]>();

/** Stands for every pointer that is kept in memory. */
const IN_MEMORY = 0;

/** The operands that the result of an instruction may be a copy of, or a part of. */
function sourcesOf({ binary }: Reader): number[] {
  switch (binary.opcode) {
    case Spv.Load:
    case Spv.CompositeExtract:
      return [IN_MEMORY];
    case Spv.Select:
      return binary.rest(4);
    case Spv.Phi:
      return binary.rest(3).filter((_, i) => i % 2 === 0);
    case Spv.Variable:
    case Spv.FunctionParameter:
    case Spv.Undef:
      return [];
    default:
      return binary.rest(3).slice(0, 1);
  }
}

/** Steensgaard's analysis: pointers that flow into one another are one class, in one sweep. */
function findOrigins(r: Reader): (id: number) => Inst[] {
  const { binary, survey } = r;
  const { words, at: resume } = binary;
  const leaders = new Map<number, number>();
  const leaderOf = (id: number): number => {
    let member = id;
    for (let next = leaders.get(member); next !== undefined; next = leaders.get(member)) {
      leaders.set(member, leaders.get(next) ?? next);
      member = next;
    }
    return member;
  };
  const unite = (a: number, b: number): void => {
    if (leaderOf(a) !== leaderOf(b)) leaders.set(leaderOf(a), leaderOf(b));
  };
  const givesPointer = (at: number): boolean =>
    grammarOf('Op').get(words[at] & 0xffff)?.results === 2 && r.types[words[at + 1]]?.storageClass !== undefined;
  const pointersAmong = (ids: number[]): number[] => ids.filter((id) => givesPointer(survey.definitionOf(id)));

  const parameters = new Map<number, number[]>();
  const calls: number[][] = [];
  let fn = 0;
  for (binary.seek(survey.codeStart); binary.at < words.length; binary.next()) {
    const { opcode } = binary;
    if (opcode === Spv.Function) {
      fn = binary.word(2);
      parameters.set(fn, []);
    } else if (opcode === Spv.FunctionParameter) parameters.get(fn)?.push(binary.word(2));
    else if (opcode === Spv.FunctionCall) calls.push(binary.rest(3));
    else if (opcode === Spv.ReturnValue) for (const id of pointersAmong(binary.rest(1))) unite(id, fn);
    const kept = opcode === Spv.Store ? [binary.word(2)] : opcode === Spv.CompositeConstruct ? binary.rest(3) : [];
    const initial = opcode === Spv.Variable ? binary.rest(4) : opcode === Spv.CompositeInsert ? [binary.word(3)] : [];
    for (const id of pointersAmong([...kept, ...initial])) unite(id, IN_MEMORY);
    if (opcode !== Spv.Function && givesPointer(binary.at)) for (const id of sourcesOf(r)) unite(id, binary.word(2));
  }
  for (const [callee, ...args] of calls) {
    for (const [i, id] of (parameters.get(callee) ?? []).entries())
      if (i < args.length && givesPointer(survey.definitionOf(id))) unite(id, args[i]);
  }
  binary.seek(resume);

  const roots = new Map<number, Inst[]>();
  for (const at of survey.declarations) {
    const id = words[at + 2];
    const root = (words[at] & 0xffff) === Spv.Variable ? r.values[id] : undefined;
    if (root) roots.set(leaderOf(id), [...(roots.get(leaderOf(id)) ?? []), root]);
  }
  return (id) => roots.get(leaderOf(id)) ?? [];
}

/** Builds `use` on the pointer that is operand `i`: once for each place that it may point to. */
export function dereference(r: Reader, i: number, writes: boolean, use: (pointer: Inst) => Inst): Inst | undefined {
  const { b, binary } = r;
  const target = r.pointerType(i).parts[0].ir;
  const pointer = r.value(i);
  if (pointer.type.kind === 'pointer') {
    if (writes && !isWritable(pointer)) binary.invalid(`${binary.name} writes to read-only memory`);
    return use(pointer);
  }
  if (pointer.type !== ADDRESS) b.mismatch([pointer.type]);
  const holdsTarget = (type: Type): boolean => containsType(type, (part) => part === target);

  /** The first option whose test holds, or else the last. */
  const choose = <T>(options: T[], test: (option: T) => Inst, arm: (option: T) => Inst[]): Inst[] => {
    if (options.length === 1) return arm(options[0]);
    const choice = b.block((block) => {
      for (const option of options.slice(0, -1)) b.if(test(option), () => b.exit(block, arm(option)));
      return arm(options[options.length - 1]);
    });
    return [...choice.results];
  };
  const descend = (place: Inst, offset: Inst): Inst[] => {
    const type = place.pointee;
    if (type === target) return [use(place)].filter((result) => result.type !== VOID);
    if (type.kind !== 'struct') {
      const size = b.uint(scalarCount(partType(type, 0)));
      return descend(b.access(place, b.op(Op.div, offset, size)), b.op(Op.rem, offset, size));
    }
    return choose(
      [...type.members.keys()].filter((member) => holdsTarget(partType(type, member))),
      (member) => b.op(Op.lt, offset, b.uint(memberStart(type, member + 1))),
      (member) => descend(b.access(place, member), b.op(Op.sub, offset, b.uint(memberStart(type, member)))),
    );
  };

  if (!origins.has(r)) origins.set(r, findOrigins(r));
  const mayUse = (root: Inst): boolean =>
    holdsTarget(root.pointee) && !(writes && (!isWritable(root) || root.variable.decorations.readonly));
  const roots = (origins.get(r)?.(binary.word(i)) ?? []).filter(mayUse);
  if (roots.length === 0) return undefined;
  for (const { variable } of roots) variable.decorations.referenced = true;
  const [result] = choose(
    roots,
    (root) => b.op(Op.eq, b.extract(pointer, 0), b.uint(root.id)),
    (root) => descend(root, b.extract(pointer, 1)),
  );
  return result;
}
