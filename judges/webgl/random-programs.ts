/**
 * Random programs, made into fragment shaders, must draw the words that the interpreter computes. They are IR, so this
 * check looks inside and uses src/.
 */
import assert from 'node:assert/strict';
import { legalize } from '../../src/driver/legalize.js';
import { type CompileOptions, createContext } from '../../src/driver/options.js';
import { codeTargetFor } from '../../src/driver/targets.js';
import type { Module } from '../../src/ir/module.js';
import { Op } from '../../src/ir/op.js';
import { I32 } from '../../src/ir/types.js';
import { builtinVariable, makePrivate, onEachExit, VEC4 } from '../../src/lower/io/io-to-temporaries.js';
import { retype, retypePaths } from '../../src/lower/resources/retype.js';
import type { RemoteGl } from '../../src/shader-test/webgl/remote-gl.js';
import { randomInput, randomProgram, WORDS } from '../../test/support/random-program.js';
import { checkEachPass, interpret } from '../../test/support/run-ir.js';
import { drawWords } from './draw-words.js';

/** The input becomes a uniform, and each pixel shows the bytes of one word of the output. */
function asFragmentShader(module: Module): Module {
  const [source, sink] = module.variables;
  const main = module.entry;
  module.entryPoints = [];
  module.addEntryPoint('fragment').fn = main;
  retype(source.pointer, 'uniform');
  source.decorations = {};
  makePrivate(sink);
  sink.initializer = module.number(sink.type, 0);
  retypePaths(module);
  const color = module.addVariable('color', 'output', VEC4);
  const position = builtinVariable(module, 'input', 'fragCoord');
  onEachExit(module, (b) => {
    const index = b.convert(b.extract(b.load(position.pointer), 0), I32);
    const word = b.load(b.access(b.access(sink.pointer, 0), index));
    b.store(color.pointer, b.op(Op.unpackUnorm4x8, word));
  });
  return module;
}

export async function checkRandomProgram(gl: RemoteGl, seed: number, options: CompileOptions): Promise<void> {
  const module = asFragmentShader(randomProgram(seed));
  const backend = codeTargetFor({ ...options, target: 'glsl-es' });
  const context = createContext({ afterPass: checkEachPass, ...options }, backend);
  legalize([module], context);
  const input = randomInput(seed);
  assert.deepEqual(
    await drawWords(gl, backend.emit(module, context).code, input, WORDS),
    interpret(randomProgram(seed), input),
  );
}
