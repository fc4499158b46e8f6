/** GL_EXT_buffer_reference, with the arithmetic of GL_EXT_buffer_reference2 and the casts of its `_uvec2` variant. */
import { castAddress, declaredSharing, dereference } from '../../../ir/addresses.js';
import type { Builder } from '../../../ir/builder.js';
import { alignUp, memberLayouts } from '../../../ir/layout.js';
import type { Inst } from '../../../ir/nodes.js';
import { Op, Sharing } from '../../../ir/op.js';
import { asStruct, scalarOf } from '../../../ir/type-queries.js';
import {
  type AddressType,
  addressType,
  I64,
  innermostElement,
  pointerTo,
  type Referent,
  type Type,
  U32,
  U64,
  vectorOf,
} from '../../../ir/types.js';
import type { Span } from '../../../source/files.js';
import type { Recipe } from '../../shared/recipes.js';
import type { Checker, Name, References } from '../check/checker.js';
import { reachOf } from '../check/interface.js';
import { isIntegerScalar, isUnsized } from '../check/types.js';
import { spell } from '../language/type-names.js';
import { blockLayout } from '../tree/block-layout.js';
import { apply } from '../tree/folding.js';
import { type Block, type Expr, Kind, node, rootVariable, VariableSymbol } from '../tree/tree.js';
import type { Feature } from './feature.js';

export const BUFFER_REFERENCES: Feature = {
  extensions: 'EXT_buffer_reference EXT_buffer_reference2 EXT_buffer_reference_uvec2',
  implies: { EXT_buffer_reference2: 'EXT_buffer_reference', EXT_buffer_reference_uvec2: 'EXT_buffer_reference' },
  capability: 'bufferReferences',
  layouts: [['buffer_reference buffer_reference_align=', 'EXT_buffer_reference']],
};

const DEFAULT_ALIGNMENT = 16;
const MAX_ALIGNMENT = 2 ** 30;

/** For each defined reference type, a variable that stands for the block at any of its addresses. */
const blocks = new WeakMap<Type, VariableSymbol>();

function define(c: Checker, address: AddressType, declared: VariableSymbol, align: number): void {
  const { span } = declared;
  if (align === 0 || align & (align - 1) || align > MAX_ALIGNMENT)
    c.fail(span, `'buffer_reference_align' must be a power of two, up to ${MAX_ALIGNMENT}`);
  const type = asStruct(innermostElement(declared.type));
  const block = declared.asGlobal.block as Block;
  const open = type.members.slice(0, -1).findIndex((member) => isUnsized(member.type));
  if (open >= 0)
    c.fail(
      block.members[open].span,
      `the array '${type.members[open].name}' needs a length`,
      'only the last member may lack one',
    );
  c.countMembers(type, span);
  const { readonly, writeonly, coherent, volatile, restrict } = declared.asGlobal.decorations;
  const decorations = { block: address.name, readonly, writeonly, coherent, volatile, restrict };
  address.referent = { type, align, decorations: { ...decorations, layout: blockLayout(type, block) } };
  blocks.set(address, new VariableSymbol(address.name, type, 'storage', declared.span, declared.global));
}

function declare(c: Checker, name: Name, block?: VariableSymbol, align = DEFAULT_ALIGNMENT): void {
  if (c.scopes.depth > 0) c.fail(name.span, 'a block belongs outside functions');
  c.noteGate('vulkan');
  const earlier = c.scopes.findInnermost(name.word);
  const ahead = earlier?.kind === 'struct' && earlier.type.kind === 'address' ? earlier.type : undefined;
  const address = ahead && !(block && ahead.referent) ? ahead : addressType(name.word.text);
  if (address !== ahead) c.declare(name, { kind: 'struct', type: address });
  if (block) define(c, address, block, align);
}

function definedReferent(c: Checker, type: Type, span: Span): Referent {
  const referent = type.kind === 'address' ? type.referent : undefined;
  return referent ?? c.fail(span, `'${spell(type)}' is declared, but its members are not defined yet`);
}

/** The memory qualifiers of a variable, or of the members of a block, as a `Sharing`. */
function sharingOf(variable: VariableSymbol | undefined): number {
  const { global, memory } = variable ?? {};
  if (global?.decorations.coherent) return declaredSharing(global.decorations);
  return reachOf(memory) | (memory?.includes('volatile') ? Sharing.volatile : 0);
}

/** The qualifiers of the block's type hold for the access, and so do those of the variable that holds the reference. */
function blockAt(c: Checker, reference: Expr, span: Span): Expr {
  const { type } = definedReferent(c, reference.type, span);
  const block = blocks.get(reference.type) as VariableSymbol;
  const [own, held] = [block, rootVariable(reference)].map(sharingOf);
  const sharing = Math.max(own & Sharing.reach, held & Sharing.reach) | ((own | held) & Sharing.volatile);
  const recipe: Recipe = (b, [address]) => dereference(b, address, sharing);
  return node(
    Kind.variable,
    type,
    span,
    [node(Kind.apply, pointerTo('physical', type), span, [reference], recipe)],
    block,
  );
}

const castRecipe: Recipe = (b, [value], type) => castAddress(b, value, type);

function cast(c: Checker, type: Type, args: readonly Expr[], span: Span): Expr {
  if (args.length !== 1) c.fail(span, `'${spell(type)}' is constructed from one buffer reference or address`);
  const from = args[0].type;
  const other = type.kind === 'address' ? from : type;
  if (other === vectorOf(U32, 2)) c.require('EXT_buffer_reference_uvec2', span, "a buffer reference as a 'uvec2'");
  else if (other !== U64 && other.kind !== 'address') {
    const hint = "a buffer reference converts to and from 'uint64_t' and 'uvec2'";
    c.fail(span, `'${spell(type)}' cannot be constructed from '${spell(from)}'`, hint);
  }
  return apply(castRecipe, type, span, args);
}

/** The distance between neighbouring blocks: the end of the last member, rounded up to the alignment. */
function strideOf(c: Checker, address: Type, span: Span): number {
  c.require('EXT_buffer_reference2', span, 'arithmetic on a buffer reference');
  const { type, align, decorations } = definedReferent(c, address, span);
  const last = asStruct(type).members.length - 1;
  if (isUnsized(asStruct(type).members[last].type))
    c.fail(span, `'${spell(address)}' ends in an array with no length, so it has no size to count in`);
  const { offset, layout } = memberLayouts(decorations.layout)[last];
  return alignUp(offset + layout.size, align);
}

/** A signed count is extended with its sign, so that it may be negative. */
function inBytes(b: Builder, count: Inst, stride: number): Inst {
  const wide = scalarOf(count.type).class === 'int' ? b.convert(count, I64) : count;
  return b.op(Op.mul, b.convert(wide, U64), b.number(U64, stride));
}

function arithmetic(c: Checker, operator: string, left: Expr, right: Expr, span: Span): Expr | undefined {
  const [reference, other] = left.type.kind === 'address' || operator === '-' ? [left, right] : [right, left];
  const { type } = reference;
  const isDifference = operator === '-' && other.type === type;
  if (type.kind !== 'address' || (operator !== '+' && operator !== '-')) return undefined;
  if (!isDifference && !isIntegerScalar(other.type)) return undefined;
  const stride = strideOf(c, type, span);
  const recipe: Recipe = (b, operands) => {
    const [x, y] = operands.map((one) => (one.type === type ? castAddress(b, one, U64) : inBytes(b, one, stride)));
    const bytes = b.op(operator === '+' ? Op.add : Op.sub, x, y);
    return isDifference ? b.op(Op.div, b.convert(bytes, I64), b.number(I64, stride)) : castAddress(b, bytes, type);
  };
  return apply(recipe, isDifference ? I64 : type, span, [left, right]);
}

export const REFERENCES: References = { declare, dereference: blockAt, cast, arithmetic };
