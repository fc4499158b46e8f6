/**
 * Emulates OpenGL's fixed-function state in the shaders: clamps the vertex colours, selects one by facing, clips by the
 * user's planes, and copies `gl_FragColor` to every draw buffer.
 *
 *   gl_FrontColor = clamp(gl_FrontColor, 0, 1);       gl_Color = gl_FrontFacing ? gl_Color : gl_BackColor;
 *   gl_ClipDistance[i] = dot(gl_ClipVertex, gl_ClipPlane[i]);
 */
import type { Predeclared } from '../../ir/interface.js';
import type { Module } from '../../ir/module.js';
import type { Variable } from '../../ir/nodes.js';
import { Op } from '../../ir/op.js';
import { arrayOf, F32 } from '../../ir/types.js';
import type { Pass } from '../../pass/pass.js';
import { retypePaths } from '../resources/retype.js';
import {
  adjustInput,
  adjustOutput,
  builtinVariable,
  declareReplacement,
  findBuiltin,
  onEachExit,
  uniformVariable,
  VEC4,
} from './io-to-temporaries.js';

const MAX_CLIP_PLANES = 8;
const VERTEX_COLORS: readonly (Predeclared | undefined)[] = [
  'frontColor',
  'backColor',
  'frontSecondaryColor',
  'backSecondaryColor',
];

export interface FixedFunctionState {
  /** How many of the planes in the uniform `gl_ClipPlane` clip the vertices. */
  readonly clipPlanes?: number;
  /** Whether back faces take `gl_BackColor` and `gl_BackSecondaryColor`. */
  readonly twoSidedColor?: boolean;
  /** How many colour attachments `gl_FragColor` is written to. */
  readonly drawBuffers?: number;
}

export function applyFixedFunction(module: Module, state: FixedFunctionState): boolean {
  const { clipPlanes = 0, twoSidedColor, drawBuffers = 1 } = state;
  const { stage } = module;
  const colors = module.variables.filter(({ space, decorations: { predeclared, broadcast } }) =>
    stage === 'vertex'
      ? space === 'output' && VERTEX_COLORS.includes(predeclared)
      : (twoSidedColor && stage === 'fragment' && (predeclared === 'color' || predeclared === 'secondaryColor')) ||
        (broadcast && drawBuffers > 1),
  );
  for (const color of colors) adjustColor(module, color, drawBuffers);
  if (colors.length > 0) retypePaths(module);
  const clipped = stage === 'vertex' && clipPlanes > 0 && clipByPlanes(module, Math.min(clipPlanes, MAX_CLIP_PLANES));
  return clipped || colors.length > 0;
}

function adjustColor(module: Module, color: Variable, drawBuffers: number): void {
  if (module.stage === 'vertex') adjustOutput(module, color, (b, value) => b.op(Op.saturate, value));
  else if (color.space === 'input') chooseByFacing(module, color);
  else {
    const all = arrayOf(color.type, drawBuffers);
    color.decorations.broadcast = false;
    adjustOutput(module, color, (b, value) => b.construct(all, new Array(drawBuffers).fill(value)), all);
  }
}

function chooseByFacing(module: Module, color: Variable): void {
  const isPrimary = color.decorations.predeclared === 'color';
  const back = declareReplacement(module, color, color.type, {
    predeclared: isPrimary ? 'backColor' : 'backSecondaryColor',
  });
  back.pointer.name = isPrimary ? 'gl_BackColor' : 'gl_BackSecondaryColor';
  const facing = builtinVariable(module, 'input', 'frontFacing');
  adjustInput(module, color, (b, front) => b.op(Op.select, b.load(facing.pointer), front, b.load(back.pointer)));
}

/** Computes `gl_ClipDistance` from the clip planes, unless the shader writes its own distances. */
function clipByPlanes(module: Module, count: number): boolean {
  const own = findBuiltin(module, 'output', 'clipDistance');
  if (own && (own.decorations.referenced || module.rules.declarationIsUse)) return false;
  module.variables = module.variables.filter((variable) => variable !== own);
  const vertex = findBuiltin(module, 'output', 'clipVertex') ?? builtinVariable(module, 'output', 'position');
  const planes = uniformVariable(module, 'gl_ClipPlane', arrayOf(VEC4, MAX_CLIP_PLANES));
  const decorations = { builtin: 'clipDistance', referenced: true } as const;
  const distances = module.addVariable('gl_ClipDistance', 'output', arrayOf(F32, count), decorations, vertex.span);
  onEachExit(module, (b) => {
    const point = b.load(vertex.pointer);
    const each = Array.from({ length: count }, (_, i) => b.op(Op.dot, point, b.load(b.access(planes.pointer, i))));
    b.store(distances.pointer, b.construct(distances.type, each));
  });
  return true;
}

export const APPLY_FIXED_FUNCTION: Pass<FixedFunctionState> = { name: 'apply-fixed-function', run: applyFixedFunction };
