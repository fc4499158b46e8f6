/** Checks declarations of interface blocks (GLSL 4.60, section 4.3.9). */

import { aShader } from '../../../ir/interface.js';
import { Flag } from '../../../ir/nodes.js';
import { type Member, type Space, type StructType, structOf } from '../../../ir/types.js';
import { IO_BLOCKS, UNIFORM_BLOCKS } from '../language/gates.js';
import { spell } from '../language/type-names.js';
import { blockLayout } from '../tree/block-layout.js';
import { type Block, type BlockMember, Global, VariableSymbol } from '../tree/tree.js';
import type { Checker, Name } from './checker.js';
import {
  accessOf,
  checkInputOrOutput,
  DESTINATION_FIELDS,
  decorationsOf,
  destinationOf,
  hasMemory,
  inheritedQualifiers,
  isPerVertex,
  isVarying,
  sizePerVertex,
  VARYING_FIELDS,
  VARYING_GROUPS,
  varyingOf,
} from './interface.js';
import type { LayoutField } from './layout-qualifiers.js';
import { applyBlockLayout } from './modes.js';
import { readOnlyAs } from './names.js';
import { allowOnly, groupsFor, type QualifierGroup, type Qualifiers } from './qualifiers.js';
import { redeclarePerVertex } from './redeclarations.js';
import { checkMembers, checkSize, type Declarator, isPrecise, memberOf, sharedStruct } from './structs.js';
import { Holds, holds, isUnsized, withInnermostElement } from './types.js';

const BUFFER_FIELDS: LayoutField[] = ['set', 'binding', 'packing', 'order', 'align'];

const SINGLE_BLOCKS: Partial<Record<Space, string>> = {
  push: 'push constant',
  workgroup: "'shared'",
  shaderRecord: 'shader record',
};

function blockSpace(c: Checker, q: Qualifiers): Space {
  const { storage, span, layout } = q;
  if (c.scopes.depth > 0) c.fail(span, 'a block belongs outside functions');
  const added = c.extensions?.spaceOf(c, q);
  if (added) return added;
  if (storage === 'in' || storage === 'out') {
    const space = storage === 'in' ? 'input' : 'output';
    c.require(IO_BLOCKS, span, `an ${space} block`);
    if (!isVarying(c, space)) c.fail(span, `${aShader(c.language.stage)} has no ${space} blocks`);
    const groups = VARYING_GROUPS.filter((group) => group !== 'precision');
    allowOnly(c, q, `an ${space} block`, groups, ['location', ...(space === 'input' ? [] : DESTINATION_FIELDS)]);
    return space;
  }
  if (storage === 'buffer') {
    allowOnly(
      c,
      q,
      'a buffer block',
      ['storage', 'memory'],
      [...BUFFER_FIELDS, 'buffer_reference', 'buffer_reference_align'],
    );
    return 'storage';
  }
  if (storage !== 'uniform') c.fail(span, "a block must be 'uniform', 'buffer', 'in' or 'out'");
  c.require(UNIFORM_BLOCKS, span, 'a uniform block');
  if (layout?.push_constant) {
    allowOnly(c, q, 'a push constant block', ['storage'], ['push_constant', 'packing', 'order', 'align']);
    if (c.unit.globals.some(({ space }) => space === 'push'))
      c.error(span, 'a shader has at most one push constant block');
    return 'push';
  }
  // glslang lets a Vulkan shader say what is true of every uniform block.
  const isReadonly = c.has('vulkan') && q.memory?.join() === 'readonly';
  allowOnly(c, q, 'a uniform block', isReadonly ? ['storage', 'memory'] : ['storage'], BUFFER_FIELDS);
  return 'uniform';
}

function declareMember(c: Checker, block: Qualifiers, space: Space, member: Declarator, isLast: boolean): Member {
  const { qualifiers: q, type, span } = member;
  if (q.storage && q.storage !== block.storage)
    c.error(q.span, `a member of a '${block.storage}' block cannot be '${q.storage}'`);
  if (holds(type, Holds.opaque | Holds.cooperativeMatrix))
    c.fail(span, `a member of a block cannot be of type '${spell(type)}'`);
  const mayBeOpen = (space === 'storage' && isLast) || !c.language.es;
  if (type.kind === 'array' && holds(mayBeOpen ? type.element : type, Holds.unsizedArray)) {
    const hint = space === 'storage' ? 'only the last member may lack one' : undefined;
    c.fail(span, `the array '${member.word.text}' needs a length`, hint);
  }
  if (space !== 'input' && space !== 'output') {
    const groups: QualifierGroup[] =
      block.storage === 'buffer' ? ['storage', 'precision', 'memory', 'precise'] : ['storage', 'precision'];
    allowOnly(c, q, `a member of a '${block.storage ?? space}' block`, groupsFor(type, groups), [
      'order',
      'offset',
      'align',
    ]);
    const isNontemporal = hasMemory(q, 'nontemporal') || hasMemory(block, 'nontemporal');
    return isNontemporal ? { ...memberOf(c, member), nontemporal: true } : memberOf(c, member);
  }
  allowOnly(c, q, `a member of an ${space} block`, VARYING_GROUPS, VARYING_FIELDS);
  const stream = block.layout?.stream ?? c.stream;
  if ((q.layout?.stream ?? stream) !== stream) c.error(q.span, 'a member must be in the stream of its block');
  const inherited = inheritedQualifiers(block, member);
  checkInputOrOutput(c, inherited, space, type, span, true);
  return Object.assign(memberOf(c, member), varyingOf(inherited));
}

function describeBlock(c: Checker, q: Qualifiers, space: Space, members: readonly Declarator[]): Block {
  const { packing, rowMajor } = c.blockDefaults[q.storage === 'buffer' ? 'buffer' : 'uniform'];
  const own = applyBlockLayout(
    { packing: space === 'push' || space === 'workgroup' ? 'std430' : packing, rowMajor },
    q.layout,
  );
  if (space === 'uniform' && own.packing === 'std430')
    c.require('EXT_scalar_block_layout', q.span, "'std430' on a uniform block");
  return {
    packing: own.packing,
    members: members.map(
      ({ qualifiers, span }): BlockMember => ({
        span,
        readonly: hasMemory(q, 'readonly') || hasMemory(qualifiers, 'readonly'),
        writeonly: hasMemory(q, 'writeonly') || hasMemory(qualifiers, 'writeonly'),
        rowMajor: applyBlockLayout(own, qualifiers.layout).rowMajor,
        offset: qualifiers.layout?.offset,
        align: qualifiers.layout?.align ?? q.layout?.align,
      }),
    ),
  };
}

function checkPlacement(c: Checker, type: StructType, block: Block): void {
  if (block.members.every(({ offset, align }) => offset === undefined && align === undefined)) return;
  const placed = (blockLayout(type, block).members ?? []).map(({ offset, layout }, index) => ({
    offset,
    layout,
    index,
  }));
  let end = 0;
  // Vulkan allows offsets in any order, and aligns a vector only as its components (relaxed block layout).
  const relaxed = c.language.api === 'vulkan';
  if (relaxed) placed.sort((a, b) => a.offset - b.offset);
  for (const { offset, layout, index } of placed) {
    const written = block.members[index];
    const { span, align = 1 } = written;
    const needed = relaxed && type.members[index].type.kind === 'vector' ? layout.stride : layout.align;
    if (align === 0 || align & (align - 1)) c.fail(span, "'align' must be a power of two");
    if ((written.offset ?? 0) % needed !== 0)
      c.error(span, `the offset of this member must be a multiple of ${needed}`);
    else if (offset < end) c.error(span, 'this member overlaps another');
    end = offset + layout.size;
    if (end >= 2 ** 32) c.fail(span, 'this member ends past the limit of 4 GiB');
  }
}

/** Declares an interface block. Only the array dimensions of `instance.type` count: its element is a placeholder. */
export function declareBlock(
  c: Checker,
  q: Qualifiers,
  name: Name,
  declared: readonly Declarator[],
  instance: Declarator | undefined,
): void {
  if (c.extensions?.declareBlock(c, q, name, declared, instance)) return;
  const space = blockSpace(c, q);
  const blockName = name.word.text;
  checkMembers(c, declared, name.span);
  const isInterstage = space === 'input' || space === 'output';
  if (blockName === 'gl_PerVertex' && isInterstage) {
    redeclarePerVertex(c, q, space, declared, instance);
    return;
  }
  const isReference = q.layout?.buffer_reference !== undefined;
  if (!isReference) c.declareBlockName(name, space);

  const members = declared.map((member, i) => declareMember(c, q, space, member, i === declared.length - 1));
  const located = members.filter(({ location }) => location !== undefined).length;
  if (q.layout?.location === undefined && located > 0 && located < members.length)
    c.error(name.span, "in a block with no 'location', either all members have one or none has");
  const own = checkSize(c, structOf(blockName, members), name.span);
  // Identical input and output blocks share one struct type, so that one can be assigned to the other.
  const struct = isInterstage ? sharedStruct(c, own) : own;
  const type = instance ? checkSize(c, withInnermostElement(instance.type, struct), name.span) : struct;
  if (SINGLE_BLOCKS[space] && type !== struct) c.error(name.span, `a ${SINGLE_BLOCKS[space]} block cannot be an array`);
  const block = describeBlock(c, q, space, declared);
  if (isInterstage) c.checkValueSize(type, name.span);
  else checkPlacement(c, struct, block);
  const global = new Global(Object.assign({ block: blockName }, decorationsOf(q)));
  if (!instance) global.decorations.anonymous = true;
  Object.assign(
    global.decorations,
    accessOf(
      declared.map((member) => member.qualifiers),
      q,
    ),
  );
  const variable = new VariableSymbol(instance?.word.text ?? blockName, type, space, (instance ?? name).span, global);
  global.block = block;
  if (space === 'output') Object.assign(global.decorations, destinationOf(c, q, declared));
  variable.readOnlyAs = readOnlyAs(c, space);
  if (isPrecise(c, q, type) || declared.some((member) => isPrecise(c, member.qualifiers, member.type)))
    variable.flags = Flag.precise;
  if (isReference) c.references.declare(c, name, variable, q.layout?.buffer_reference_align);
  if (isReference && !instance) return;

  if (instance) c.declare(instance, variable);
  else for (const [index, member] of declared.entries()) c.declare(member, { kind: 'member', block: variable, index });
  if (isPerVertex(c, q, space)) sizePerVertex(c, variable);
  else if (
    instance &&
    isUnsized(type) &&
    !c.has(space === 'uniform' ? 'EXT_nonuniform_qualifier' : '110 EXT_nonuniform_qualifier')
  ) {
    c.error(instance.span, `the array '${variable.name}' needs a length`);
  }
  c.addGlobal(variable);
}
