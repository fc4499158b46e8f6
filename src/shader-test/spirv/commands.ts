/** The commands that only SPIR-V tests have: uniforms by location and offset, transform feedback, draw parameters. */
import { assembleTriangles } from '../../cpu/raster/topology.js';
import { scalarsOf } from '../../cpu/scalars.js';
import { F32, F64, type MatrixType, type ScalarOrVector } from '../../ir/types.js';
import { asNumber, readScalar, type Scalar, writeScalar } from '../../ir/values.js';
import type { Draw } from '../backend.js';
import { attributesFor, draw, range } from '../commands/draws.js';
import { uniformOperands } from '../commands/state.js';
import { type Arguments, type Command, command, counts, type Session } from '../session.js';
import { Failure, Unsupported } from '../verdict.js';
import type { SpirvState } from './state.js';

const CORNERS = new Map([
  ['POINTS', 1],
  ['LINES', 2],
  ['TRIANGLES', 3],
]);

/** Returns the session's SPIR-V state. It exists, since these commands are only matched in SPIR-V tests. */
export function spirvState({ spirv }: Session): SpirvState {
  return spirv as SpirvState;
}

/** Writes a uniform with the layout that the test states, which checks the module's layout against it. */
function writeInBlock(state: SpirvState, type: ScalarOrVector | MatrixType, values: readonly Scalar[]): void {
  const { block, access } = state;
  const blockBinding = block.binding + block['array index'];
  const rows = type.kind === 'matrix' ? type.column.length : type.length;
  const strides = [block['matrix stride'], type.scalar.bits / 8];
  const [columnStride, rowStride] = type.kind === 'matrix' && block['row major'] ? strides.reverse() : strides;
  const views = access.uniformBlocks(blockBinding);
  if (views.length === 0) throw new Failure(`no uniform block has the binding ${blockBinding}`);
  for (const view of views) {
    for (const [i, value] of values.entries()) {
      const at = block.offset + Math.floor(i / rows) * columnStride + (i % rows) * rowStride;
      if (at + type.scalar.bits / 8 > view.byteLength) throw new Failure(`the block has ${view.byteLength} bytes`);
      writeScalar(view, at, type.scalar, value);
    }
  }
}

function setUniform(session: Session, { words: [typeName, target, text] }: Arguments): void {
  const state = spirvState(session);
  const { type, values } = uniformOperands(typeName, text);
  if (!/^\d+$/.test(target)) {
    writeInBlock(state, type, values);
    return;
  }
  const written = state.program.uniformsAt(Number(target)).filter((path) => session.device.setUniform(path, values, 0));
  if (written.length === 0) throw new Failure(`no shader has a uniform at location ${target}`);
}

/** Draws with transform feedback. Only whole primitives are captured, and only while every buffer has room. */
function drawWithFeedback(session: Session, args: Arguments): void {
  const { program, access, feedbackBuffers, primitives } = spirvState(session);
  const later = program.modules.find(({ stage }) => stage !== 'vertex' && stage !== 'fragment');
  if (later) throw new Unsupported(`drawing with a ${later.stage} shader`);
  const corners = CORNERS.get(args.words[0]) as number;
  const [first, length] = counts(args.numbers(1));
  const captured = program.captured();
  const bufferOf = (buffer: number): DataView => {
    const view = feedbackBuffers.get(buffer);
    if (!view) throw new Failure(`there is no transform feedback buffer ${buffer}`);
    return view;
  };
  const generated = Math.floor(length / corners);
  const room = captured.map(({ buffer, stride }) => Math.floor(bufferOf(buffer).byteLength / (stride * corners)));
  primitives.GL_PRIMITIVES_GENERATED = generated;
  primitives.GL_TRANSFORM_FEEDBACK_PRIMITIVES_WRITTEN = Math.min(generated, ...room);
  const vertices = range(first, primitives.GL_TRANSFORM_FEEDBACK_PRIMITIVES_WRITTEN * corners);
  const shaded = access.capture(vertices, attributesFor(session, session.vertexData, first + length));
  for (const [vertex, outputs] of shaded.entries()) {
    for (const { output, skipped, count, scalar, buffer, offset, stride } of captured) {
      const scalars = scalarsOf(outputs.get(output.name) ?? []).slice(skipped, skipped + count);
      for (const [i, x] of scalars.entries())
        writeScalar(bufferOf(buffer), vertex * stride + offset + (i * scalar.bits) / 8, scalar, x);
    }
  }
}

function probeFeedback(session: Session, args: Arguments): void {
  const type = args.words[0] === 'double' ? F64 : F32;
  const [buffer, index, expected] = args.numbers(1);
  const view = spirvState(session).feedbackBuffers.get(buffer);
  const at = (index * type.bits) / 8;
  if (!view || !(at >= 0 && at + type.bits / 8 <= view.byteLength)) throw new Failure('no buffer has such an element');
  const actual = asNumber(readScalar(view, at, type));
  if (!(Math.abs(actual - expected) < session.tolerance[0]))
    throw new Failure(`  expected: ${expected}\n  actual:   ${actual}`);
}

function drawStrip(session: Session, vertices: number[], parameters: Draw['parameters'], instances = 1): unknown {
  const triangles = assembleTriangles('triangle-strip', vertices, 'opengl');
  return draw(session, session.vertexData, { triangles, trianglesPerPrimitive: 1, instances, parameters });
}

export const SPIRV_COMMANDS: readonly Command[] = [
  command('uniform (\\w+) (\\S+) (.+)', setUniform),
  command('block (binding|array index|offset|matrix stride|row major) (-1|\\d+)', (session, args) => {
    spirvState(session).block[args.words[0] as 'offset'] = Math.max(0, Number(args.words[1]));
  }),
  command('xfb buffer object #2', (session, args) => {
    const [buffer, size] = counts(args.numbers());
    spirvState(session).feedbackBuffers.set(buffer, new DataView(new ArrayBuffer(size)));
  }),
  command('xfb draw arrays GL_(POINTS|LINES|TRIANGLES) #2', drawWithFeedback),
  command('probe xfb buffer (float|double) #3', probeFeedback),
  command('draw arrays instanced base GL_TRIANGLE_STRIP #4', (session, args) => {
    const [first, length, instances, baseInstance] = counts(args.numbers());
    return drawStrip(session, range(first, length), { baseInstance }, instances);
  }),
  command('draw elements GL_TRIANGLE_STRIP #2', (session, args) => {
    const [length, baseVertex] = counts(args.numbers());
    const indices = spirvState(session).elements.slice(0, length);
    const vertices = indices.map((index) => index + baseVertex);
    return drawStrip(session, vertices, { baseVertex });
  }),
  command('multidraw arrays GL_TRIANGLE_STRIP (\\d+) ([\\d ]+)', async (session, { words }) => {
    const numbers = counts(words[1].split(' ').map(Number));
    const draws = Number(words[0]);
    if (numbers.length !== 2 * draws)
      throw new Failure('it takes a first vertex for each draw, and then a count for each');
    for (let drawIndex = 0; drawIndex < draws; drawIndex++)
      await drawStrip(session, range(numbers[drawIndex], numbers[draws + drawIndex]), { drawIndex });
  }),
];
