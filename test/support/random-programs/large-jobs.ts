/**
 * A random program as a job that the `simd` engine takes for a large one. All but a few of the invocations end at once.
 * The seed decides whether the rest diverge within each quad, or only between quads.
 */
import { fragmentShader, header, INPUT_WORDS, OUTPUT_WORDS, type RandomProgram } from './generate.js';
import { textOf } from './tree.js';

const INVOCATIONS = 2 ** 16;
/** A workgroup runs the program's four invocations so many times, each time with memory of its own. */
export const COPIES = 4;
export const LARGE_GROUPS = INVOCATIONS / (4 * COPIES);
export const LARGE_HEIGHT = INVOCATIONS / OUTPUT_WORDS;

const isEven = ({ seed }: RandomProgram): boolean => Math.floor(seed / COPIES) % 2 === 0;

export function largeComputeShader(program: RandomProgram): string {
  const [invocation, copy] = isEven(program) ? '%/' : '/%';
  return `${header(program)}layout(local_size_x = ${4 * COPIES}) in;
layout(std430, binding = 0) readonly buffer Source { uint source[${INPUT_WORDS}]; };
layout(std430, binding = 1) buffer Sink { Slot allSlots[${COPIES}][4]; };
shared Tile allTiles[${COPIES}][4];
#define INVOCATION (gl_LocalInvocationIndex ${invocation} 4u)
#define slots allSlots[gl_LocalInvocationIndex ${copy} 4u]
#define tiles allTiles[gl_LocalInvocationIndex ${copy} 4u]
#define main run
${textOf(program.tree)}#undef main
void main() { if (gl_WorkGroupID.x == 0u) run(); }
`;
}

/** How many words apart those of neighbouring pixels are. It is odd, so a row shows every word. */
const strideOf = (program: RandomProgram): number => (isEven(program) ? 17 : 9);

/** Only the top and bottom rows run the program. */
export function largeFragmentShader(program: RandomProgram): string {
  const word = `(uint(gl_FragCoord.x) * ${strideOf(program)}u % ${OUTPUT_WORDS}u)`;
  return fragmentShader(program, word, `if (gl_FragCoord.y > 1.0 && gl_FragCoord.y < ${LARGE_HEIGHT - 1}.0) discard;`);
}

export function wordsInOrder(program: RandomProgram, row: Uint32Array): Uint32Array {
  const words = new Uint32Array(OUTPUT_WORDS);
  for (const [x, word] of row.entries()) words[(x * strideOf(program)) % OUTPUT_WORDS] = word;
  return words;
}
