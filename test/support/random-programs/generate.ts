/**
 * Seeded random GLSL programs in which nothing is undefined, so that every compiler and driver must give the same words.
 *
 * Four invocations read binding 0 and each fill a slot of binding 1. Each seed picks a few number types and a size,
 * since a program that does a little of everything does nothing twice.
 */
import { randomNumbers } from '../random-program.js';
import { Constants } from './constants.js';
import { Effects } from './effects.js';
import { type Callee, inBuffer, type Variable } from './expressions.js';
import { Statements } from './statements.js';
import { code, joined, type Node, type Part, statement, textOf } from './tree.js';
import { arrayOf, INT, matrixOf, SCALARS, type Scalar, structOf, type Type, UINT, vectorOf } from './types.js';

export const INPUT_WORDS = 16;
export const OUTPUT_WORDS = 64;

export interface RandomProgram {
  readonly seed: number;
  readonly tree: Node;
  readonly input: Uint32Array;
  /** It has barriers or atomics, and so cannot be a fragment shader. */
  readonly cooperates: boolean;
  /** It sees binding 1 through two blocks, which WebGPU forbids. */
  readonly aliases: boolean;
  /** It has numbers of 8 or 16 bits, which OpenGL lacks. */
  readonly isNarrow: boolean;
}

const TYPES = `struct Slot { uvec4 quad; ivec2 pair; uint hash; uint last; uint cells[8]; };
struct Tile { uint cells[4]; ivec3 triple; };
uint id;
`;

/** A view has the size of a slot. `head` lies over `quad` and `pair`, and `quads` over `cells`. */
const ALIAS = `struct View { uvec2 low; uint head[4]; uvec2 unseen; uvec4 quads[2]; };
layout(std430, binding = 1) buffer Alias { View views[4]; };
`;

export const header = ({ isNarrow }: RandomProgram): string => `#version 450
#extension ${isNarrow ? 'GL_EXT_shader_explicit_arithmetic_types' : 'GL_ARB_gpu_shader_int64'} : require
${TYPES}`;

export function computeShader(program: RandomProgram): string {
  return `${header(program)}layout(local_size_x = 4) in;
layout(std430, binding = 0) readonly buffer Source { uint source[${INPUT_WORDS}]; };
layout(std430, binding = 1) buffer Sink { Slot slots[4]; };
${program.aliases ? ALIAS : ''}shared Tile tiles[4];
#define INVOCATION gl_LocalInvocationIndex
${textOf(program.tree)}`;
}

/**
 * Each pixel of a row runs one of the invocations, and shows the bytes of one word of its slot. `word` is the number of
 * that word among all, and `start` comes first in `main`.
 */
export function fragmentShader(program: RandomProgram, word = 'uint(gl_FragCoord.x)', start = ''): string {
  return `${header(program)}uniform uint source[${INPUT_WORDS}];
out vec4 color;
Slot slots[4];
Tile tiles[4];
#define INVOCATION (${word} / 16u)
#define main run
${textOf(program.tree)}#undef main
void main() {${start}
slots[INVOCATION] = Slot(uvec4(0), ivec2(0), 0u, 0u, uint[8](0u, 0u, 0u, 0u, 0u, 0u, 0u, 0u));
run();
Slot s = slots[id];
uint at = ${word} % 16u;
uvec4 second = uvec4(s.pair, s.hash, s.last);
color = unpackUnorm4x8(at < 4u ? s.quad[at & 3u] : at < 8u ? second[at & 3u] : s.cells[at & 7u]);
}
`;
}

const TILE = structOf('Tile', { cells: arrayOf(UINT, 4), triple: vectorOf(INT.scalar, 3) });
const MEMORY: readonly Variable[] = [
  { name: 'slots[id].cells', type: arrayOf(UINT, 8), writable: true },
  { name: 'slots[id].quad', type: vectorOf(UINT.scalar, 4), writable: true },
  { name: 'slots[id].pair', type: vectorOf(INT.scalar, 2), writable: true },
  { name: 'slots[id].last', type: UINT, writable: true },
];
const VIEWS: readonly Variable[] = [
  { name: 'views[id].head', type: arrayOf(UINT, 4), writable: true },
  { name: 'views[id].quads', type: arrayOf(vectorOf(UINT.scalar, 4), 2), writable: true },
];
/** Small numbers that differ between invocations, for indices that alias in some of them. */
const INDICES = 'uint p = source[id], q = source[id + 4u] >> 1;\n';

/** From this seed on, the programs are those of `effects.ts`. */
export const FIRST_WITH_EFFECTS = 1_000_000;

export function generate(seed: number): RandomProgram {
  const below = randomNumbers(seed);
  if (seed >= FIRST_WITH_EFFECTS) {
    const input = Uint32Array.from({ length: INPUT_WORDS }, () => below(1000));
    return { seed, tree: new Effects(below).program(), input, cooperates: false, aliases: false, isNarrow: false };
  }
  const scalars = [UINT.scalar, ...SCALARS.slice(1).filter((_, i) => below(i < 2 ? 2 : 16) === 0)];
  if (scalars.length === 1 || below(2)) scalars.push(SCALARS[2 + below(2)]);
  const cooperates = below(5) === 0;
  const aliases = below(8) === 0;
  const constants = seed % 5 < 2 ? new Constants(randomNumbers(~seed)) : undefined;
  const tree = new Generator(below, scalars, constants).program(cooperates, aliases);
  const edges = [0, 1, 2 ** 31, 2 ** 31 - 1, 2 ** 32 - 1];
  const input = Uint32Array.from({ length: INPUT_WORDS }, () =>
    below(3) === 0
      ? below(12)
      : below(4) === 0
        ? -below(12)
        : below(4)
          ? Math.imul(below(2 ** 24), 0x9e3779b1)
          : edges[below(edges.length)],
  );
  return { seed, tree, input, cooperates, aliases, isNarrow: scalars.some(({ bits }) => bits < 32) };
}

class Generator extends Statements {
  private globals: Variable[] = [];

  program(cooperates: boolean, aliases: boolean): Node {
    this.atomics = cooperates;
    const parts = Array.from({ length: this.below(3) }, () => this.aggregate());
    for (let left = this.below(3); left > 0; left--) {
      const [name, type, writable] = [this.name('g'), this.someType(), !this.oneIn(4)];
      parts.push(statement(`${writable ? '' : 'const '}${type.name} ${name} = ${this.literal(type)};`));
      this.globals.push({ name, type, writable });
    }
    this.globals.unshift(...(aliases ? [...MEMORY, ...VIEWS] : MEMORY.filter(() => this.oneIn(2))));
    const hasTile = cooperates || this.oneIn(4);
    if (hasTile) this.globals.push({ name: 'tiles[id]', type: TILE, writable: true });
    for (let left = this.pick([0, 0, 1, 1, 2, 3]); left > 0; left--) parts.push(this.function());
    const main = this.main(cooperates, hasTile);
    return joined([...(this.constants?.declarations ?? []), ...parts, main]);
  }

  private aggregate(): Part {
    const choice = this.below(6);
    const element = this.someType();
    if (choice === 0) this.aggregates.push(matrixOf(2 + this.below(2), 2 + this.below(2)));
    else if (choice < 4) this.aggregates.push(arrayOf(element.name.includes('[') ? UINT : element, 2 + this.below(3)));
    else {
      const type = structOf(this.name('S'), { a: element, b: this.someType() });
      this.aggregates.push(type);
      return statement(`struct ${type.name} { ${element.name} a; ${type.parts[1].name} b; };`);
    }
    return '';
  }

  private enter(fn: Statements['fn'], budget: number): void {
    this.variables = [
      { name: 'source', type: arrayOf(UINT, INPUT_WORDS), writable: false },
      ...this.globals.map((global) => (fn.pure ? { ...global, writable: false } : global)),
    ];
    Object.assign(this, { fn, budget, earlier: [], mostTrips: 1 });
  }

  /** A variable whose every lane comes from the input. */
  private unknown(): Node {
    const from = (type: Type): Part =>
      type.parts.length > 0
        ? code`${type.name}(${joined(type.parts.map(from), ', ')})`
        : this.fromWord(type as Type & { scalar: Scalar }, `source[${this.oneIn(4) ? '' : 'id + '}${this.below(13)}u]`);
    const type = this.someType();
    return this.declaration(type, from(type));
  }

  private function(): Node {
    const pure = this.oneIn(3);
    const [name, result] = [this.name('f'), pure || !this.oneIn(3) ? this.someType() : undefined];
    this.enter({ result, pure, returns: true }, 1 + this.below(6));
    const params: Callee['params'] = Array.from({ length: this.below(4) }, () => ({
      type: this.someType(),
      direction: pure ? 'in' : this.pick(['in', 'in', 'out', 'inout'] as const),
    }));
    const names = params.map(() => this.name('a'));
    const outputs = params.map(({ type, direction }, i) =>
      direction === 'out' ? code`${names[i]} = ${this.value(type, 1)};\n` : '',
    );
    const local = this.unknown();
    this.variables.push(...params.map(({ type }, i) => ({ name: names[i], type, writable: true })));
    const body = this.block(4, 2, () => (result ? code`return ${this.value(result, 2)};\n` : ''));
    this.callees.unshift({ name, result, params, pure, trips: 2 * this.mostTrips });
    const list = params.map(({ type, direction }, i) => `${direction} ${type.name} ${names[i]}`).join(', ');
    const start = joined([statement(INDICES), ...outputs, local]);
    return statement(code`${result?.name ?? 'void'} ${name}(${list}) {\n${start}${body}}`);
  }

  private main(cooperates: boolean, hasTile: boolean): Node {
    this.enter({ pure: false, returns: !cooperates && this.oneIn(3) }, this.pick([3, 5, 8, 8, 12, 12, 20, 40]));
    const parts: Part[] = ['id = INVOCATION;\n', statement(INDICES)];
    if (hasTile) parts.push(statement('tiles[id] = Tile(uint[4](id, 1u, source[8], 3u), ivec3(4, id, 6));'));
    for (let left = 2 + this.below(3); left > 0; left--) parts.push(this.unknown());
    const formulas = this.oneIn(3) ? this.budget : 1;
    for (let i = 0; i < formulas; i++) parts.push(this.formula());
    this.budget -= formulas - 1;
    while (this.budget > 0) parts.push(cooperates && this.oneIn(3) ? this.meeting() : this.statement(3));
    for (const { name, type, writable } of this.variables)
      if (writable && !inBuffer({ name }) && !this.oneIn(8)) parts.push(this.observation(name, type));
    return code`void main() {\n${joined(parts)}}\n`;
  }

  /** Between two barriers, each invocation reads a neighbour's tile, or writes to it. */
  private meeting(): Node {
    const theirs = code`tiles[id ^ ${1 + this.below(3)}u].cells[${this.below(4)}]`;
    const mine = this.declaration(UINT);
    const { name } = this.variables[this.variables.length - 1];
    const action = this.pick([
      code`${name} += ${theirs};`,
      code`${theirs} = ${name};`,
      code`atomicAdd(tiles[0].cells[1], ${name});`,
    ]);
    const meeting = code`barrier();\n${statement(action)}barrier();`;
    if (this.oneIn(2)) return joined([mine, statement(meeting)]);
    const head = this.pick([
      'for (int k = 0; k < 2; k++)',
      'for (uint k = source[9] % 3u; k > 0u; k--)',
      'if (source[9] < 6u)',
    ]);
    return joined([mine, statement(code`${head} {\n${this.block(2, 1)}${statement(meeting)}}`)]);
  }
}
