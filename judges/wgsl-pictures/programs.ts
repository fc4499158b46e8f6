/** Makes programs that can be drawn out of the entry points of a WGSL file, with a partner for a stage that has none. */
import { glslTypeName, numericTypeNamed } from '../../src/interface/type-names.js';
import type { ScalarOrVector } from '../../src/ir/types.js';
import type { Binding, Reflection, StageVariable } from '../../src/reflect/reflection.js';
import { compile } from '../packed.js';
import { seeded } from '../pictures/scene.js';

export interface Shader {
  readonly text: string;
  /** The entry point's reflection, from the WGSL target. Dawn checks it when it builds the pipeline. */
  readonly reflection: Reflection;
}

export interface Program {
  readonly vertex: Shader;
  readonly fragment: Shader;
}

export const STAGES = ['vertex', 'fragment'] as const;

/** So many colours show the varyings of a vertex shader. */
const COLORS = 4;

export const typeOf = ({ type }: StageVariable): ScalarOrVector => numericTypeNamed(type) as ScalarOrVector;

export const glslName = (type: string): string => glslTypeName(numericTypeNamed(type) as ScalarOrVector);

/** The entry points of a file that draw. */
export function shadersIn(text: string): Shader[] {
  const { entryPoints = [] } = compile(text, { language: 'wgsl', optimize: false }).reflection;
  return entryPoints.filter(({ stage }) => stage !== 'compute').map((reflection) => ({ text, reflection }));
}

/** Values for the overrides that have no default, by the keys that both WebGPU and tepui take. */
export function constantsOf({ reflection }: Shader): Record<string, number> {
  return Object.fromEntries(reflection.overrides.filter(({ required }) => required).map(({ key }) => [key, 8]));
}

export function resourcesOf(program: Program): Binding[] {
  const used = STAGES.flatMap((stage) => program[stage].reflection.bindings).filter(({ used }) => used);
  return [...new Map(used.map((one) => [`${one.group} ${one.binding}`, one])).values()];
}

function feeds({ reflection: { outputs } }: Shader, { reflection: { inputs } }: Shader): boolean {
  const describe = ({ location, type, interpolation }: StageVariable): string => `${location} ${type} ${interpolation}`;
  return inputs.every((input) => outputs.some((output) => describe(output) === describe(input)));
}

/** The programs that the file has itself: each entry point with the first one that fits it. */
export function ownPrograms(shaders: readonly Shader[]): Program[] {
  const [vertices, fragments] = STAGES.map((stage) => shaders.filter(({ reflection }) => reflection.stage === stage));
  const all = vertices.flatMap((vertex) =>
    fragments.filter((fragment) => feeds(vertex, fragment)).map((fragment) => ({ vertex, fragment })),
  );
  const firsts = shaders.map((shader) => all.find(({ vertex, fragment }) => vertex === shader || fragment === shader));
  return all.filter((program) => firsts.includes(program));
}

/** `@interpolate(flat, either)` must be so at both ends, and only the source tells it from `first`. */
function declareVaryings(varyings: readonly StageVariable[], text: string): string {
  const members = varyings.map(({ location, type, interpolation, sampling }) => {
    const flat = /flat\s*,\s*either/.test(text) ? 'flat, either' : 'flat';
    const how =
      interpolation === 'flat' ? flat : `${interpolation ? 'linear' : 'perspective'}, ${sampling ?? 'center'}`;
    return `  @location(${location}) @interpolate(${how}) at${location}: ${type},`;
  });
  return ['struct Varyings {', '  @builtin(position) position: vec4f,', ...members, '}'].join('\n');
}

/** The values are multiples of a power of two, so that they are interpolated exactly. */
function varyingValue(input: StageVariable): string {
  const random = seeded(input.name);
  const sixteenths = (low: number, high: number): number => Math.floor(low + (high - low + 1) * random()) / 16;
  const { scalar, length } = typeOf(input);
  const components = Array.from({ length }, (_, i) => {
    if (scalar.class !== 'float') return `${1 + Math.floor(2 * random())}`;
    if (input.interpolation === 'flat') return `${sixteenths(4, 12)} + uv.x`;
    if (i < 2) return `${sixteenths(12, 15)} * uv.${'xy'[i]} + ${sixteenths(0, 2)}`;
    return `${sixteenths(8, 14)} + ${sixteenths(1, 4)} * uv.x - ${sixteenths(1, 3)} * uv.y`;
  });
  return `${input.type}(${components.join(', ')})`;
}

/** Covers the picture with two triangles, of which one faces the front and the other the back. */
function vertexShaderFor({ text, reflection: { inputs } }: Shader): string {
  return `${declareVaryings(inputs, text)}
@vertex fn main(@builtin(vertex_index) index: u32) -> Varyings {
  let corner = index % 6 / 3 + index % 3;
  let uv = vec2f(vec2(corner & 1, corner >> 1));
  return Varyings(vec4f(2 * uv - 1, 0.25 + 0.5 * uv.x, 1), ${inputs.map(varyingValue).join(', ')});
}`;
}

/** Shows where the vertices went, and adds each varying to one of the colours. */
function fragmentShaderFor({ text, reflection: { outputs } }: Shader): string {
  const colors = Array.from({ length: Math.min(COLORS, 1 + outputs.length) }, (_, i) => i);
  const widened = outputs.map((output) => {
    const { length } = typeOf(output);
    const floats = `${length > 1 ? `vec${length}f` : 'f32'}(in.at${output.location})`;
    return `vec4f(${[floats, ...new Array(4 - length).fill(0)].join(', ')})`;
  });
  const terms = ['vec4f(in.position.zw, f32(front), 1)', ...widened];
  const sums = colors.map((color) => terms.filter((_, i) => i % COLORS === color).join(' + '));
  return `${declareVaryings(outputs, text)}
struct Colors { ${colors.map((i) => `@location(${i}) color${i}: vec4f`).join(', ')} }
@fragment fn main(in: Varyings, @builtin(front_facing) front: bool) -> Colors { return Colors(${sums.join(', ')}); }`;
}

export function withPartner(shader: Shader): Program {
  if (shader.reflection.stage === 'vertex')
    return { vertex: shader, fragment: shadersIn(fragmentShaderFor(shader))[0] };
  return { vertex: shadersIn(vertexShaderFor(shader))[0], fragment: shader };
}
