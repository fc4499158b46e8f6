/**
 * Draws each point as a quad, for a target whose points are one pixel wide. The application draws a triangle strip of
 * four vertices, with an instance for each point. So vertices and instances swap roles, and the source's instance is
 * passed in the first vertex of the draw, which is four times its number.
 *
 *   gl_VertexID     =>   gl_InstanceIndex
 *   gl_InstanceID   =>   gl_VertexID / 4
 *   gl_PointCoord   =>   a varying, which is 0 or 1 at each corner
 *   gl_Position.xy += (2 * gl_PointCoord - 1) * vec2(1, -1) * clamp(gl_PointSize, 1, 1024) / gl_ViewportSize * gl_Position.w
 *
 * The quad stands for a point of the target, whose `gl_PointCoord` starts at the top left. `adapt-coordinates` must
 * therefore run first. The corners share the point's depth and clip distances, so those clip it as a whole, whereas the
 * sides of the viewport only crop it.
 */
import { varyingsOf } from '../../interface/slots.js';
import type { Builder } from '../../ir/builder.js';
import type { Module } from '../../ir/module.js';
import type { Inst, Variable } from '../../ir/nodes.js';
import { Op } from '../../ir/op.js';
import { F32, I32, vectorOf } from '../../ir/types.js';
import type { Pass, ProgramPass } from '../../pass/pass.js';
import { redecorate, retypePaths } from '../resources/retype.js';
import { type CoordinateOptions, swapsFaces } from './adapt-coordinates.js';
import {
  adjustOutput,
  builtinVariable,
  computeInput,
  findBuiltin,
  makePrivate,
  onEachExit,
  uniformVariable,
} from './io-to-temporaries.js';

type PointSpriteOptions = Pick<CoordinateOptions, 'flipY'>;

const VEC2 = vectorOf(F32, 2);
/** The largest size that WebGL commonly has. */
const MAX_POINT_SIZE = 1024;

/** Finds or declares the uniform that holds the viewport's width and height in pixels. */
export function viewportSize(module: Module): Variable {
  return uniformVariable(module, 'gl_ViewportSize', VEC2);
}

export function lowerPointSprites(modules: readonly Module[], options: PointSpriteOptions): boolean {
  const vertex = modules.find(({ stage }) => stage === 'vertex');
  const fragment = modules.find(({ stage }) => stage === 'fragment');
  if (vertex) expandPoint(vertex, swapsFaces(vertex, options));
  if (fragment) {
    // Both stages always declare the varying, so that they agree even if they are compiled separately.
    const input = findBuiltin(fragment, 'input', 'pointCoord');
    if (input) input.decorations = { predeclared: 'pointCoord', referenced: true };
    else if (!vertex) declarePointCoord(fragment, 'input');
  }
  return vertex !== undefined || fragment !== undefined;
}

function declarePointCoord(module: Module, space: 'input' | 'output'): Variable {
  const decorations = { predeclared: 'pointCoord', referenced: space === 'output' } as const;
  return module.addVariable('gl_PointCoord', space, VEC2, decorations, module.span);
}

/** A point always faces the front. If the fragment shader negates `gl_FrontFacing`, its quad is therefore clockwise. */
function expandPoint(module: Module, isClockwise: boolean): void {
  const index = swapIndices(module);
  const size = findBuiltin(module, 'output', 'pointSize');
  if (size) makePrivate(size);
  const corner = (b: Builder): Inst => {
    const bits = (isClockwise ? [0, 1] : [1, 0]).map((bit) => b.op(Op.shr, b.load(index.pointer), b.uint(bit)));
    return b.convert(b.op(Op.and, b.construct(vectorOf(I32, 2), bits), b.number(vectorOf(I32, 2), 1)), F32);
  };
  const coordinates = declarePointCoord(module, 'output');
  onEachExit(module, (b) => b.store(coordinates.pointer, corner(b)));
  adjustOutput(module, builtinVariable(module, 'output', 'position'), (b, position) => {
    const one = b.number(F32, 1);
    const pixels = size ? b.op(Op.clamp, b.load(size.pointer), one, b.number(F32, MAX_POINT_SIZE)) : one;
    const scaled = b.op(Op.mul, corner(b), module.constant(VEC2, [2, -2]));
    const direction = b.op(Op.add, scaled, module.constant(VEC2, [-1, 1]));
    const extent = b.splat(b.op(Op.mul, pixels, b.extract(position, 3)), 2);
    const offset = b.op(Op.mul, direction, b.op(Op.div, extent, b.load(viewportSize(module).pointer)));
    return b.insertComponents(position, [0, 1], b.op(Op.add, b.swizzle(position, [0, 1]), offset));
  });
  retypePaths(module);
}

/** Gives the code its vertex and instance from each other's built-ins, and returns the real vertex index. */
function swapIndices(module: Module): Variable {
  const vertex = findBuiltin(module, 'input', 'vertexIndex');
  const instance = findBuiltin(module, 'input', 'instanceIndex');
  for (const input of [vertex, instance]) if (input) makePrivate(input);
  const index = builtinVariable(module, 'input', 'vertexIndex');
  if (vertex) computeInput(module, vertex, (b) => b.load(builtinVariable(module, 'input', 'instanceIndex').pointer));
  if (instance) computeInput(module, instance, (b) => b.op(Op.shr, b.load(index.pointer), b.uint(2)));
  return index;
}

/**
 * Makes the varyings of a point sprite flat, once they are scalars and vectors. A point's varyings arrive exactly, but
 * interpolating between equal values may round, which would turn an index into an atlas from 3.0 into 2.9999998.
 */
export function flattenVaryings(module: Module): boolean {
  if (module.stage === 'compute') return false;
  const flatten = (varying: Variable): boolean =>
    varying.decorations.predeclared !== 'pointCoord' &&
    redecorate(varying, { interpolation: 'flat', sampling: undefined });
  return varyingsOf(module, module.stage === 'vertex' ? 'output' : 'input').filter(flatten).length > 0;
}

export const LOWER_POINT_SPRITES: ProgramPass<PointSpriteOptions> = {
  name: 'lower-point-sprites',
  runOnProgram: lowerPointSprites,
};

export const FLATTEN_VARYINGS: Pass = { name: 'flatten-varyings', needs: ['scalarOrVectorIo'], run: flattenVaryings };
