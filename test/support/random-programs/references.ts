/**
 * Random programs that reach a few words of binding 1 by many names: as a storage buffer, and through buffer references
 * that are cast, offset, chosen, passed, stored and followed. Binding 2 starts with the addresses of bindings 0 to 2.
 */
import { randomNumbers } from '../random-program.js';

/**
 * Every address depends on `gl_SubgroupInvocationID`, which is 0. Otherwise lavapipe takes it for uniform, and follows
 * it even in a branch where no invocation is active, and where it is null.
 */
const PRELUDE = `
#extension GL_KHR_shader_subgroup_basic : require
#extension GL_EXT_buffer_reference2 : require
#extension GL_EXT_buffer_reference_uvec2 : require
#extension GL_EXT_shader_explicit_arithmetic_types_int64 : require
layout(buffer_reference, buffer_reference_align = 4) buffer Word { uint value; };
layout(buffer_reference, buffer_reference_align = 4) buffer Words { uint head; uint tail[]; };
layout(buffer_reference) buffer Quad { uvec4 values; };
layout(buffer_reference) buffer Cell;
layout(buffer_reference) buffer Cell { Cell next; Word word; };
struct Held { uint bias; Word word; };
layout(binding = 0) readonly buffer Input { uint inputs[]; };
layout(binding = 1) buffer Heap { uint heap[]; };
layout(binding = 2) buffer Addresses { uint64_t addresses[3]; Word slots[1]; };
#define saved slots[gl_SubgroupInvocationID]
uint64_t base = addresses[1] + gl_SubgroupInvocationID, scratch = addresses[2] + gl_SubgroupInvocationID;
Word kept;
Word at(uint i) { return Word(base + 4 * (i & 7u)); }
Cell cellAt(uint i) { return Cell(scratch + 32) + (i & 3u); }
void bump(Word word, uint by) { word.value += by; }
`;

/** Each function has these, which its parameters `p` and `q` and `n` start. */
const LOCALS = `uint x = n, y = inputs[3]; Word w = at(n); Word list[2] = {p, q};
Held held = Held(n, q); Cell cell = cellAt(n); Quad quad = Quad(base);`;

type Choice = () => string;

class Generator {
  private readonly below: (bound: number) => number;
  private functions = 0;
  private names = 0;
  private inMain = false;

  constructor(seed: number) {
    this.below = randomNumbers(seed);
  }

  program(): string {
    const functions = [0, 1, 2].map((index) => {
      const body = this.statements(4, 2);
      this.functions++;
      return `uint f${index}(Word p, inout Word q, uint n) {\n${LOCALS}\n${body}\nreturn x + y;\n}`;
    });
    this.inMain = true;
    return `${functions.join('\n')}
void main() {
for (uint i = 0; i < 16; i++) heap[i] = inputs[i];
for (uint i = 0; i < 4; i++) { cellAt(i).next = cellAt(inputs[i + 4]); cellAt(i).word = at(inputs[i + 8]); }
uint n = inputs[0]; Word p = at(inputs[1]), q = at(inputs[2]); kept = q; saved = p;
restrict Words left = Words(base + 64), right = Words(base + 96);
${LOCALS}
${this.statements(14, 2)}
heap[32] = x; heap[33] = y;
${['p', 'q', 'w', 'kept', 'saved', 'held.word', 'cell.word'].map((word, i) => `heap[${34 + i}] = uint(${word} - Word(base));`).join('\n')}
}`;
  }

  private pick(...choices: (string | Choice)[]): string {
    const choice = choices[this.below(choices.length)];
    return typeof choice === 'string' ? choice : choice();
  }

  private number(depth: number): string {
    const small = (): string => `${this.below(8)}u`;
    if (depth <= 0) return this.pick('x', 'y', 'n', 'held.bias', small, small, () => `inputs[${this.below(16)}]`);
    const inner = (): string => this.number(depth - 1);
    const read = (): string => this.place(depth - 1);
    return this.pick(inner, read, read, () => `(${inner()} ${this.pick('+', '-', '^', '*')} ${inner()})`);
  }

  private condition(): string {
    return this.pick(
      () => `(${this.number(1)} & 2u) == 0u`,
      () => `uvec2(${this.word(1)}) == uvec2(${this.word(1)})`,
      () => `uint64_t(${this.word(1)}) < uint64_t(${this.word(1)})`,
    );
  }

  private holder(): string {
    return this.pick(
      'p',
      'q',
      'w',
      'kept',
      'saved',
      'held.word',
      'cell.word',
      'cell.next.word',
      () => `list[${this.number(0)} & 1u]`,
    );
  }

  /** A reference to one of the first 8 words. */
  private word(depth: number): string {
    const holder = (): string => this.holder();
    if (depth <= 0) return holder();
    const inner = (): string => this.word(depth - 1);
    return this.pick(
      holder,
      holder,
      () => `at(${this.number(depth - 1)})`,
      () => `Word(${this.pick('uvec2', 'uint64_t', 'Words')}(${inner()}))`,
      () => `(${this.number(0)} > ${this.number(0)} ? ${inner()} : ${inner()})`,
      'Word(quad)',
    );
  }

  /** One of the first 16 words, or in `main` also one that only a `restrict` variable reaches. */
  private place(depth: number): string {
    const index = (): string => `${this.number(depth)} & 3u`;
    const plain = (): string => `${this.word(depth)}.value`;
    return this.pick(
      plain,
      plain,
      () => `${this.word(depth)}[${index()}].value`,
      () => `Words(${this.word(depth)}).${this.pick('head', () => `tail[${index()}]`)}`,
      () => `quad.values${this.pick('.x', '.y', '.z', '.w', () => `[${index()}]`)}`,
      () => `heap[${this.number(depth)} & 7u]`,
      () => (this.inMain ? `${this.pick('left', 'right')}.${this.pick('head', () => `tail[${index()}]`)}` : plain()),
    );
  }

  private statements(count: number, depth: number): string {
    return Array.from({ length: 1 + this.below(count) + (count >> 1) }, () => this.statement(depth)).join('\n');
  }

  private statement(depth: number): string {
    const store = (): string => `${this.place(1)} ${this.pick('=', '=', '+=', '^=')} ${this.number(2)};`;
    const read = (): string => `${this.pick('x', 'y')} ${this.pick('=', '+=')} ${this.number(2)};`;
    const nested = (): string => (depth > 0 ? this.control(depth - 1) : store());
    return this.pick(
      ...[store, store, store, store, read, read, nested, nested],
      () => this.revisit(),
      () => this.revisit(),
      () => `${this.holder()} = ${this.word(2)};`,
      () =>
        this.pick(
          'cell = cell.next;',
          'cell.next = cell.next.next;',
          () => `quad = Quad(base) + (${this.number(1)} & 1u);`,
        ),
      () => this.pick('quad.values = quad.values.wzyx + x;', 'quad.values.yw = uvec2(x, y);', 'held = Held(x, w);'),
      () => `x = atomic${this.pick('Add', 'Xor', 'Exchange')}(${this.word(1)}.value, ${this.number(0)});`,
      () => (this.inMain ? `bump(Word(${this.pick('left', 'right')}), ${this.number(1)});` : store()),
      () =>
        this.functions > 0
          ? `y = f${this.below(this.functions)}(${this.word(1)}, ${this.pick('w', 'q', 'held.word')}, ${this.number(1)});`
          : read(),
    );
  }

  /** Comes back to a place after another access, often to the same word, which is where forwarding and dead stores go wrong. */
  private revisit(): string {
    const index = this.pick('n', 'x', 'inputs[4]');
    const synonym = (): string =>
      this.pick(`heap[${index} & 7u]`, `at(${index}).value`, `Words(at(${index})).head`, () => this.place(0));
    const [first, between] = [synonym(), synonym()];
    return this.pick(
      `${first} = inputs[5]; ${between} = inputs[6]; y += ${first};`,
      `${first} = inputs[7]; uint t${this.names++} = ${between}; ${first} = t${this.names - 1} + 1u;`,
    );
  }

  private control(depth: number): string {
    const body = (): string => `{\n${this.statements(2, depth)}\n}`;
    const i = `i${this.names++}`;
    return this.pick(
      () => `if (${this.condition()}) ${body()}`,
      () => `if (${this.condition()}) ${body()} else ${body()}`,
      () => `for (uint ${i} = 0; ${i} < ${this.pick('2u', '(inputs[9] & 3u)')}; ${i}++) { n += ${i}; ${body()} }`,
    );
  }
}

/** Every fourth program uses the Vulkan memory model. */
export function referenceProgram(seed: number): string {
  const model = seed % 4 === 3 ? '\n#pragma use_vulkan_memory_model' : '';
  return `#version 460${model}${PRELUDE}${new Generator(seed).program()}\n`;
}
