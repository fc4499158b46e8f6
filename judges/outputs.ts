/**
 * Holds what each shader of the corpus comes to on each target to its baseline: the size of the code, or the line at
 * which it is refused. Text is counted in tokens, so that names and layout do not matter, and SPIR-V in instructions.
 */
import { STAGES } from '../src/ir/interface.js';
import { Baseline } from './baseline.js';
import { CompileError, compile } from './packed.js';
import { type CorpusFile, corpus, Score } from './setup.js';
import { bodyInstructions, bytesOf, sourceOf, tokenCount } from './sizes.js';

function resultOf(shader: CorpusFile, target: 'wgsl' | 'glsl-es' | 'spirv'): string | number {
  try {
    const { code } = compile(sourceOf(shader), { stage: shader.stage, target });
    return typeof code === 'string' ? tokenCount(code) : bodyInstructions(bytesOf(code));
  } catch (error) {
    if (!(error instanceof CompileError)) throw error;
    const first = error.diagnostics.find(({ severity }) => severity === 'error');
    return `refused at ${first?.wordOffset === undefined ? `line ${first?.line}` : `word ${first.wordOffset}`}`;
  }
}

const [baseline, score] = [new Baseline('outputs'), new Score()];
for (const shader of [...corpus('glsl'), ...corpus('spirv')].filter(({ stage }) => STAGES.includes(stage))) {
  await score.check(shader.path, () =>
    baseline.hold(shader.path, [resultOf(shader, 'wgsl'), resultOf(shader, 'glsl-es'), resultOf(shader, 'spirv')]),
  );
}
baseline.close();
score.finish('outputs');
