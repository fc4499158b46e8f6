/** Checks the attributes that make a parameter, a result or a member an input or an output, apart from its stage. */
import type { Attribute } from '../parse/syntax.js';
import type { Extension } from '../tree/overload.js';
import { isIntegerScalar } from '../types/queries.js';
import { BOOL, F32, type IoAttributes, type Type, U32, vectorOf } from '../types/types.js';
import { type Attributes, numberOf } from './attributes.js';
import type { Checker } from './checker.js';
import { quoted } from './conversions.js';
import { choice } from './directives.js';

interface BuiltinValue {
  /** The type, or for `clip_distances` that of an element. */
  readonly type: Type;
  /** Where it can be used, as in `vertex output`. */
  readonly uses: readonly string[];
  readonly extension: Extension | undefined;
}

function builtinValue(type: Type, uses: string, extension?: Extension): BuiltinValue {
  return { type, uses: uses.split(', '), extension };
}

const UVEC3 = vectorOf(U32, 3);

export const BUILTIN_VALUES: Record<string, BuiltinValue> = {
  position: builtinValue(vectorOf(F32, 4), 'vertex output, fragment input'),
  vertex_index: builtinValue(U32, 'vertex input'),
  instance_index: builtinValue(U32, 'vertex input'),
  clip_distances: builtinValue(F32, 'vertex output', 'clip_distances'),
  front_facing: builtinValue(BOOL, 'fragment input'),
  frag_depth: builtinValue(F32, 'fragment output'),
  primitive_index: builtinValue(U32, 'fragment input', 'primitive_index'),
  sample_index: builtinValue(U32, 'fragment input'),
  sample_mask: builtinValue(U32, 'fragment input, fragment output'),
  local_invocation_id: builtinValue(UVEC3, 'compute input'),
  local_invocation_index: builtinValue(U32, 'compute input'),
  global_invocation_id: builtinValue(UVEC3, 'compute input'),
  global_invocation_index: builtinValue(U32, 'compute input'),
  workgroup_id: builtinValue(UVEC3, 'compute input'),
  workgroup_index: builtinValue(U32, 'compute input'),
  num_workgroups: builtinValue(UVEC3, 'compute input'),
  subgroup_invocation_id: builtinValue(U32, 'compute input, fragment input', 'subgroups'),
  subgroup_size: builtinValue(U32, 'compute input, fragment input', 'subgroups'),
  subgroup_id: builtinValue(U32, 'compute input', 'subgroups'),
  num_subgroups: builtinValue(U32, 'compute input', 'subgroups'),
};

const BUILTIN_NAMES = Object.keys(BUILTIN_VALUES);
const MOST_CLIP_DISTANCES = 8;

function readBuiltin(c: Checker, { names, span }: Attribute, type: Type, io: IoAttributes): void {
  const name = choice(c, names[0], BUILTIN_NAMES, 'a built-in value');
  const { type: wanted, extension } = BUILTIN_VALUES[name];
  if (extension) c.require(extension, names[0].span, `'${name}'`);
  if (name === 'clip_distances') {
    if (type.kind !== 'array' || type.element !== wanted || type.length < 1 || type.length > MOST_CLIP_DISTANCES)
      c.error(span, `'${name}' must be an array of 1 to ${MOST_CLIP_DISTANCES} 'f32', but it is ${quoted(type)}`);
  } else if (type !== wanted) c.error(span, `'${name}' must be ${quoted(wanted)}, but it is ${quoted(type)}`);
  io.builtin = name;
  if (names.length === 1) return;
  if (name !== 'frag_depth') c.fail(names[1].span, "only 'frag_depth' takes a second argument");
  io.depthMode = choice(c, names[1], ['less', 'greater'] as const, 'a depth mode');
}

function readInterpolation(c: Checker, { names }: Attribute, io: IoAttributes): void {
  io.interpolation = choice(c, names[0], ['perspective', 'linear', 'flat'] as const, 'a type of interpolation');
  if (names.length === 1) return;
  const samplings =
    io.interpolation === 'flat' ? (['first', 'either'] as const) : (['center', 'centroid', 'sample'] as const);
  io.sampling = choice(c, names[1], samplings, `a sampling of '${io.interpolation}' interpolation`);
}

/** Returns undefined if there is no such attribute. */
export function ioAttributes(c: Checker, attributes: Attributes, type: Type): IoAttributes | undefined {
  if (attributes.size === 0) return undefined;
  const builtin = attributes.get('builtin');
  const location = attributes.get('location');
  const interpolate = attributes.get('interpolate');
  const invariant = attributes.get('invariant');
  const blendSource = attributes.get('blend_src');
  if (!builtin && !location && !interpolate && !invariant && !blendSource) return undefined;
  const io: IoAttributes = {
    builtin: undefined,
    depthMode: undefined,
    location: numberOf(c, location),
    blendSource: numberOf(c, blendSource),
    interpolation: undefined,
    sampling: undefined,
    invariant: invariant !== undefined,
  };
  if (builtin) readBuiltin(c, builtin, type, io);
  if (interpolate) readInterpolation(c, interpolate, io);
  if (interpolate && io.interpolation !== 'flat' && isIntegerScalar(type.scalar ?? type))
    c.fail(interpolate.span, `${quoted(type)} cannot be interpolated`, "write '@interpolate(flat)'");
  if (location && ((type.kind !== 'scalar' && type.kind !== 'vector') || type.scalar === BOOL))
    c.error(location.span, `'@location' needs a number or a vector of numbers, and not ${quoted(type)}`);
  for (const dependent of [interpolate, blendSource]) {
    if (dependent && !location) c.error(dependent.span, `'@${dependent.word.text}' needs '@location'`);
  }
  if (invariant && io.builtin !== 'position') c.error(invariant.span, "'@invariant' needs '@builtin(position)'");
  if (blendSource) {
    c.require('dual_source_blending', blendSource.span, "'@blend_src'");
    if ((io.blendSource ?? 0) > 1) c.error(blendSource.span, "the argument of '@blend_src' must be 0 or 1");
    if (io.location) c.error(blendSource.span, "'@blend_src' needs '@location(0)'");
  }
  return io;
}
