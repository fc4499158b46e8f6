/** Checks what makes a function an entry point: its attributes, its inputs and outputs, and the resources that it uses. */
import type { Span } from '../../../source/files.js';
import type { Attribute } from '../parse/syntax.js';
import { type Expr, Kind, Phase, type VariableSymbol } from '../tree/expressions.js';
import type { EntryPoint, FunctionSymbol, ShaderStage } from '../tree/program.js';
import { concretize, isAbstract } from '../types/queries.js';
import { type IoAttributes, type Type, VOID } from '../types/types.js';
import type { Attributes } from './attributes.js';
import type { Checker } from './checker.js';
import { concrete, convert, earlyInteger, quoted, requireAtLeast } from './conversions.js';
import { BUILTIN_VALUES } from './io-attributes.js';
import { checkSubgroupSize } from './ranges.js';

/** What the attributes of an entry point say. */
export type StageAttributes = Pick<EntryPoint, 'stage' | 'workgroupSize' | 'subgroupSize'>;

const STAGES = ['vertex', 'fragment', 'compute'] as const;

export function stageOf(attributes: Attributes): ShaderStage | undefined {
  return attributes.size > 0 ? STAGES.find((stage) => attributes.has(stage)) : undefined;
}

function workgroupSize(c: Checker, { args }: Attribute): Expr[] {
  const what = 'a workgroup size';
  const sizes = args.map((arg) => earlyInteger(c, arg, Phase.override, what));
  const type = concretize((sizes.find((size) => !isAbstract(size.type)) ?? sizes[0]).type);
  const converted = sizes.map((size) => convert(c, size, type, 'like the others, this workgroup size'));
  for (const size of converted)
    if (size.kind === Kind.constant) requireAtLeast(c, Number(size.detail), 1, size.span, what);
  return converted;
}

function subgroupSize(c: Checker, { args, span }: Attribute): Expr {
  c.require('subgroup_size_control', span, "'@subgroup_size'");
  const size = concrete(c, earlyInteger(c, args[0], Phase.override, 'a subgroup size'));
  if (size.kind === Kind.constant) checkSubgroupSize(Number(size.detail), undefined, size.span, c);
  return size;
}

/** Returns undefined for a function that is no entry point. */
export function stageAttributes(c: Checker, attributes: Attributes): StageAttributes | undefined {
  if (attributes.size === 0) return undefined;
  const stage = stageOf(attributes);
  for (const other of STAGES) {
    const attribute = attributes.get(other);
    if (attribute && other !== stage) c.fail(attribute.span, `a function cannot be both '@${stage}' and '@${other}'`);
  }
  const workgroup = attributes.get('workgroup_size');
  const subgroup = attributes.get('subgroup_size');
  const size = workgroup ?? subgroup;
  if (size && stage !== 'compute') c.fail(size.span, `'@${size.word.text}' needs '@compute'`);
  const compute = attributes.get('compute');
  if (compute && !workgroup) c.fail(compute.span, "'@compute' needs '@workgroup_size'");
  if (!stage) return undefined;
  return {
    stage,
    workgroupSize: workgroup ? workgroupSize(c, workgroup) : [],
    subgroupSize: subgroup && subgroupSize(c, subgroup),
  };
}

/** Checks the inputs of an entry point, or its outputs. */
class Ports {
  /** The built-in values and the locations so far, as their attributes are spelled. */
  readonly seen = new Set<string>();
  /** As in `vertex output`. */
  private readonly use: string;

  constructor(
    private readonly c: Checker,
    stage: ShaderStage,
    direction: 'input' | 'output',
  ) {
    this.use = `${stage} ${direction}`;
  }

  add(what: string, type: Type, io: IoAttributes | undefined, span: Span): void {
    if (type.kind !== 'struct' || io) {
      this.addPort(what, type, io, span);
      return;
    }
    for (const member of type.members) {
      if (member.type.kind === 'struct')
        this.c.error(member.span, `a ${this.use} cannot have a struct within a struct`);
      else this.addPort(`'${member.name}'`, member.type, member.io, member.span);
    }
  }

  private addPort(what: string, type: Type, io: IoAttributes | undefined, span: Span): void {
    const { c, use } = this;
    if (!io || (io.builtin === undefined) === (io.location === undefined)) {
      c.error(span, `${what} is a ${use}, and so needs either '@builtin' or '@location'`);
      return;
    }
    const key = io.builtin ? `@builtin(${io.builtin})` : `@location(${io.location})`;
    if (this.seen.has(key) && io.blendSource === undefined) c.error(span, `another ${use} already has '${key}'`);
    this.seen.add(key);
    if (io.builtin) {
      const { uses } = BUILTIN_VALUES[io.builtin];
      if (!uses.includes(use)) c.error(span, `'${io.builtin}' is a ${uses.join(' or a ')}, and not a ${use}`);
    } else if (use.startsWith('compute')) c.error(span, `a ${use} cannot have '@location'`);
    else if (io.blendSource !== undefined && use !== 'fragment output')
      c.error(span, `a ${use} cannot have '@blend_src'`);
    else if (
      (use === 'vertex output' || use === 'fragment input') &&
      type.scalar?.class !== 'float' &&
      io.interpolation !== 'flat'
    )
      c.error(span, `${quoted(type)} cannot be interpolated`, "add '@interpolate(flat)'");
  }
}

export function checkInterface(c: Checker, fn: FunctionSymbol, stage: ShaderStage, resultSpan: Span): void {
  const inputs = new Ports(c, stage, 'input');
  for (const { name, type, io, span } of fn.parameters) inputs.add(`'${name}'`, type, io, span);
  const outputs = new Ports(c, stage, 'output');
  if (fn.result !== VOID && stage === 'compute') c.error(resultSpan, 'a compute entry point cannot return a value');
  else if (fn.result !== VOID) outputs.add('the result', fn.result, fn.resultIo, resultSpan);
  if (stage === 'vertex' && !outputs.seen.has('@builtin(position)'))
    c.error(fn.span, "a vertex entry point must return '@builtin(position)'");
}

/** Says what is wrong with a stage using a variable, if anything is. */
function forbiddenVariable({ space, access, type }: VariableSymbol, stage: ShaderStage): string | undefined {
  if (space === 'workgroup') return stage === 'compute' ? undefined : 'workgroup memory';
  if (stage !== 'vertex') return undefined;
  if (space === 'storage' && access !== 'read') return 'a writable storage buffer';
  return type.kind === 'texture' && type.access !== 'read' ? 'a writable storage texture' : undefined;
}

function firstMention(c: Checker, user: FunctionSymbol, name: string): Span | undefined {
  const global = c.module.globals.find(({ declaration }) => declaration.span === user.span);
  return global?.mentions.find(({ word }) => word.text === name)?.span;
}

/** Checks the functions and the variables that an entry point uses. */
export function checkUses(c: Checker, { function: entry, stage, uses }: EntryPoint): void {
  const reach = (fn: FunctionSymbol): string | undefined =>
    fn === entry ? undefined : `the ${stage} entry point '${entry.name}' reaches '${fn.name}'`;
  const functions = [entry, ...uses.functions];
  for (const fn of functions) {
    const restriction = c.restrictions[fn.index][stage];
    if (restriction) c.error(restriction.span, `a ${stage} shader cannot use ${restriction.what}`, reach(fn));
  }
  const bound = new Map<string, VariableSymbol>();
  for (const variable of uses.variables) {
    const { name, space, group, binding, span } = variable;
    const forbidden = forbiddenVariable(variable, stage);
    if (forbidden) {
      const user = functions.find((fn) => fn.uses.variables.has(variable)) ?? entry;
      c.error(
        firstMention(c, user, name) ?? span,
        `a ${stage} shader cannot use '${name}', which is ${forbidden}`,
        reach(user),
      );
    }
    if (space !== 'immediate' && binding === undefined) continue;
    const key = space === 'immediate' ? "are 'var<immediate>'" : `have '@group(${group}) @binding(${binding})'`;
    const other = bound.get(key);
    if (other)
      c.error(Math.max(span, other.span), `'${entry.name}' uses '${other.name}' and '${name}', which both ${key}`);
    bound.set(key, variable);
  }
}
