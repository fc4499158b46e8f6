/** What the page shows of a shader: its code for each target, and its IR after each pass. */
import { decodedMappings, TraceMap } from '@jridgewell/trace-mapping';
import { diffLines } from 'diff';
import { CompileError, type CompileOptions, type CompileResult, compile, type Diagnostic } from '../../src/index.js';
import { printModule } from '../../src/ir/print.js';
import { formatDiagnostic } from '../../src/source/diagnostics.js';
import { disassemble } from '../../src/spirv/assembly/disassemble.js';
import { HEADER_WORDS, spirvName } from '../../src/spirv/grammar.js';
import type { Sketch } from '../link.js';
import { isWgsl } from './painter.js';

export type Target = 'wgsl' | 'glsl-es' | 'spirv';

/** A stretch of the output, and the line of the source that it comes from. */
export type Origin = [from: number, to: number, line: number];

export interface Output extends Partial<Omit<CompileResult<string | Uint32Array>, 'map'>> {
  diagnostics: Diagnostic[];
  /** The errors, as the command line prints them. */
  failure?: string;
  origins?: Origin[];
  /** Of SPIR-V: how often each opcode occurs, the commonest first. */
  opcodes?: [name: string, count: number][];
  assembly?: string;
  milliseconds: number;
}

export interface Step {
  pass: string;
  /** Tells the runs of one pass apart: its name, and from the second run on a number. */
  key: string;
  /** The IR after the pass, with the lines that it took out. */
  lines: [sign: '+' | '-' | ' ', text: string][];
}

function originsOf(code: string, map: NonNullable<CompileResult['map']>): Origin[] {
  const lines = code.split('\n');
  let start = 0;
  return decodedMappings(new TraceMap(map)).flatMap((segments, row) => {
    const [base, { length } = ''] = [start, lines[row]];
    start += length + 1;
    return segments.flatMap(([column, , line], i): Origin[] =>
      line === undefined ? [] : [[base + column, base + (segments[i + 1]?.[0] ?? length), line + 1]],
    );
  });
}

function countOpcodes(words: Uint32Array): Output['opcodes'] {
  const counts = new Map<string, number>();
  for (let at = HEADER_WORDS; at < words.length; at += words[at] >>> 16) {
    const name = spirvName('Op', words[at] & 0xffff);
    counts.set(name, (counts.get(name) ?? 0) + 1);
  }
  return [...counts].sort(([, a], [, b]) => b - a);
}

function compileFor(target: Target, sketch: Sketch, extra: CompileOptions): Output {
  const { source, stage, entryPoint, optimize, minify } = sketch;
  // WGSL states its own stages, and as a target it keeps all of them.
  const choice = isWgsl(source) ? { entryPoint: target === 'wgsl' ? undefined : entryPoint } : { stage };
  const start = performance.now();
  try {
    const { map, ...result } = compile(source, { ...choice, optimize, minify, ...extra, target });
    const { code, reflection } = result;
    result.reflection = reflection.entryPoints?.find((one) => one.entryPoint === entryPoint) ?? reflection;
    const milliseconds = performance.now() - start;
    if (typeof code === 'string') return { ...result, milliseconds, origins: map && originsOf(code, map) };
    return { ...result, milliseconds, opcodes: countOpcodes(code), assembly: disassemble(code) };
  } catch (error) {
    if (!(error instanceof CompileError)) throw error;
    const { diagnostics } = error;
    return { diagnostics, failure: diagnostics.map(formatDiagnostic).join('\n'), milliseconds: 0 };
  }
}

export function compileAll(sketch: Sketch): Record<Target, Output> {
  return {
    wgsl: compileFor('wgsl', sketch, { sourceMap: true }),
    'glsl-es': compileFor('glsl-es', sketch, { sourceMap: true }),
    spirv: compileFor('spirv', sketch, { minify: false }),
  };
}

/** A diff takes time by the square of what has changed. Past this, a pass is shown as replacing everything. */
const DIFF_MILLISECONDS = 300;

function compare(before: string, after: string): Step['lines'] {
  const changes = diffLines(before, after, { timeout: DIFF_MILLISECONDS }) ?? [
    { value: before, added: false, removed: true },
    { value: after, added: true, removed: false },
  ];
  return changes.flatMap(({ value, added, removed }) =>
    value
      .split('\n')
      .slice(0, -1)
      .map((text): Step['lines'][0] => [added ? '+' : removed ? '-' : ' ', text]),
  );
}

/** The passes that change something. If the target refuses the shader, those up to the one that does. */
export function tracePasses(sketch: Sketch, target: Target): Step[] {
  const names = new Map();
  const steps: Step[] = [];
  let before: string | undefined;
  compileFor(target, sketch, {
    minify: false,
    afterPass(pass, module) {
      const after = printModule(module, names);
      const run = 1 + steps.filter((step) => step.pass === pass).length;
      const key = run > 1 ? `${pass} ${run}` : pass;
      if (after !== before) steps.push({ pass, key, lines: compare(before ?? after, after) });
      before = after;
    },
  });
  return steps;
}
