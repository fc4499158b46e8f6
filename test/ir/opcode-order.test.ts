/** The order of `Op`'s members must mean nothing, so that an opcode can be added anywhere. */
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { build } from 'esbuild';
import { describe, expect, it } from 'vitest';
import { compile } from '../../src/index.js';

const OPERATOR = '(?:[<>]=?|[-+*]=?)';
const OPCODE = String.raw`(?:Op\.\w+|(?:\w+(?:\[[^\]]*\])?\.)*op)`;
/** The formatter puts spaces around every binary operator, which tells `<` from the bracket of a type argument. */
const BY_ORDER = new RegExp(
  String.raw`\b${OPCODE}(?: ${OPERATOR}\s|\+\+|--)|\S ${OPERATOR}\s+${OPCODE}(?![\w.(]| [=!]==)`,
  'g',
);

function usesOfOrder(source: string): string[] {
  return source.replace(/\/\*.*?\*\/|\/\/[^\n]*/gs, '').match(BY_ORDER) ?? [];
}

function sourceFiles(folder: string): string[] {
  return readdirSync(folder, { withFileTypes: true }).flatMap((entry) => {
    const path = join(folder, entry.name);
    if (entry.isDirectory()) return entry.name === 'node_modules' ? [] : sourceFiles(path);
    return path.endsWith('.ts') ? [path] : [];
  });
}

/** The compiler, built with the members of `Op` in reverse order. */
async function reversedCompiler(): Promise<typeof compile> {
  const reverse = (path: string): string => {
    const source = readFileSync(path, 'utf8');
    const body = /enum Op \{(.*?)\}/s.exec(source)?.[1] ?? '';
    const members = body.match(/^ {2}\w+,$/gm) ?? [];
    expect(members.length).toBeGreaterThan(100);
    return source.replace(body, members.toReversed().join('\n'));
  };
  const { outputFiles } = await build({
    entryPoints: ['src/index.ts'],
    bundle: true,
    write: false,
    globalName: 'tepui',
    plugins: [
      {
        name: 'reverse-opcodes',
        setup: (bundler) =>
          bundler.onLoad({ filter: /ir[\\/]op\.ts$/ }, ({ path }) => ({ contents: reverse(path), loader: 'ts' })),
      },
    ],
  });
  return new Function(`${outputFiles[0].text}; return tepui.compile;`)();
}

describe('the order of opcodes', () => {
  it.each(['src', 'prove', 'judges'])('is not compared or computed with in %s/', (folder) => {
    const uses = sourceFiles(folder).flatMap((path) =>
      usesOfOrder(readFileSync(path, 'utf8')).map((use) => `${path}: ${use}`),
    );
    expect(uses).toEqual([]);
  });

  it.each(['op >= Op.add', 'Op.add < first', 'args[0].op <= last', 'x > inst.op', 'Op.lt + 1', 'i + Op.lt', 'op++'])(
    'would be found in %s',
    (code) => expect(usesOfOrder(code)).toHaveLength(1),
  );

  it.each(['op === Op.add', '() => Op.add', 'Set<Op>', 'n + x.op(Op.abs)', 'loop < 3'])('is not used by %s', (code) =>
    expect(usesOfOrder(code)).toEqual([]),
  );

  it('can be reversed without changing any output', async () => {
    const reversed = await reversedCompiler();
    for (const [file, stage, targets] of [
      ['hash64.frag', 'fragment', ['wgsl', 'spirv', 'glsl-es']],
      ['water.frag', 'fragment', ['wgsl', 'spirv', 'glsl-es']],
      ['lit.vert', 'vertex', ['wgsl', 'spirv', 'glsl-es']],
      ['histogram.comp', 'compute', ['wgsl', 'spirv']],
    ] as const) {
      const source = readFileSync(join('examples', file), 'utf8');
      for (const target of targets) {
        expect(reversed(source, { stage, target }).code).toEqual(compile(source, { stage, target }).code);
      }
    }
  });
});
