/** The commands that ask OpenGL about a linked program of SPIR-V modules. */
import { alignUp, type Layout, partLayout } from '../../ir/layout.js';
import type { Variable } from '../../ir/nodes.js';
import { asStruct, isComposite, partType } from '../../ir/type-queries.js';
import { innermostElement, type Type } from '../../ir/types.js';
import { type Command, command } from '../session.js';
import { Failure } from '../verdict.js';
import { spirvState } from './commands.js';
import { elementCount, isResource, leavesOf, type SpirvInterface } from './interface.js';

type Answer = number | undefined;

const sum = (counts: number[]): number => counts.reduce((total, count) => total + count, 0);
const isBlock = ({ decorations }: Variable): boolean => decorations.block !== undefined;
const blockCount = (variable: Variable): number => (isBlock(variable) ? elementCount(variable.type) : 0);

/** Counts the active uniforms of a variable. The members of an array of blocks are counted only once. */
function resourceCount(variable: Variable): number {
  return leavesOf(isBlock(variable) ? innermostElement(variable.type) : variable.type, '', isResource).length;
}

const PROGRAM_QUERIES = new Map<string, (program: SpirvInterface) => Answer>([
  ['GL_ACTIVE_UNIFORMS', (program) => sum(program.active('uniform', 'counter').map(resourceCount))],
  ['GL_ACTIVE_UNIFORM_BLOCKS', (program) => sum(program.active('uniform').map(blockCount))],
  ['GL_TRANSFORM_FEEDBACK_VARYINGS', (program) => program.captured().length],
  // SPIR-V varyings have no names, so the longest name is just its terminating NUL.
  ['GL_TRANSFORM_FEEDBACK_VARYING_MAX_LENGTH', (program) => Math.min(program.captured().length, 1)],
]);

/** Returns a type's size without trailing padding. A runtime-sized array counts as having one element. */
function extentOf(type: Type, layout: Layout): number {
  if (!isComposite(type)) return layout.size;
  const ends = (type.kind === 'struct' ? [...type.members.keys()] : [Math.max(type.length - 1, 0)]).map((i) => {
    const part = partLayout(layout, i);
    return part.offset + extentOf(partType(type, i), part.layout);
  });
  return Math.max(...ends);
}

function verify(actual: Answer, expected: string): void {
  if (String(actual) !== expected) throw new Failure(`  expected: ${expected}\n  actual:   ${actual}`);
}

export const QUERY_COMMANDS: readonly Command[] = [
  command(
    `verify program_query (${[...PROGRAM_QUERIES.keys()].join('|')}) (\\w+)`,
    (session, { words: [name, expected] }) =>
      verify(PROGRAM_QUERIES.get(name)?.(spirvState(session).program), expected),
  ),
  command(
    'verify program_interface_query GL_(UNIFORM|SHADER_STORAGE)_BLOCK \\S+ GL_(NUM_ACTIVE_VARIABLES|BUFFER_DATA_SIZE) #',
    (session, { words: [kind, property, expected] }) => {
      const { program, block: selected } = spirvState(session);
      const block = program.blockAt(kind === 'UNIFORM' ? 'uniform' : 'storage', selected.binding);
      if (!block) throw new Failure(`no block has the binding ${selected.binding}`);
      // OpenGL lists only the first element of an array of aggregates in a storage block.
      const listed = asStruct(block.type).members.map(({ type }) =>
        kind !== 'UNIFORM' && type.kind === 'array' && !isResource(type) ? type.element : type,
      );
      const count = sum(listed.map((type) => leavesOf(type, '', isResource).length));
      verify(property === 'BUFFER_DATA_SIZE' ? alignUp(extentOf(block.type, block.layout), 16) : count, expected);
    },
  ),
  command(
    'verify program_interface_query resourceByData GL_TRANSFORM_FEEDBACK_VARYING #2 GL_TRANSFORM_FEEDBACK_BUFFER_INDEX #',
    (session, args) => {
      const [buffer, offset] = args.numbers();
      const captured = spirvState(session).program.captured();
      const buffers = [...new Set(captured.map((part) => part.buffer))].sort((a, b) => a - b);
      const exists = captured.some((part) => part.buffer === buffer && part.offset === offset);
      verify(exists ? buffers.indexOf(buffer) : undefined, args.words[2]);
    },
  ),
  command(
    'verify query_object (GL_PRIMITIVES_GENERATED|GL_TRANSFORM_FEEDBACK_PRIMITIVES_WRITTEN) #',
    (session, { words: [name, expected] }) =>
      verify(spirvState(session).primitives[name as 'GL_PRIMITIVES_GENERATED'], expected),
  ),
];
