/** Finds the interface of the vertex shader that a separately compiled fragment shader will be paired with. */

import { bindingKey } from '../interface/resources.js';
import { varyingsOf } from '../interface/slots.js';
import type { Module } from '../ir/module.js';
import type { Declaration } from '../ir/nodes.js';
import type { VertexStage } from '../link/options.js';
import { CompileError } from '../source/diagnostics.js';
import type { Target } from '../targets/target.js';
import { legalizeWith } from './legalize.js';
import { type CompileOptions, createContext, OptionError } from './options.js';
import type { FrontEnd } from './sources.js';

/**
 * Legalizes the vertex shader exactly as its own compilation does. Returns undefined if there is no vertex shader, or
 * if it has errors, which its own compilation reports.
 */
export function inspectVertexStage(
  fragmentOptions: CompileOptions,
  frontEnd: FrontEnd,
  target: Target,
): VertexStage | undefined {
  const shader = fragmentOptions.vertexShader?.();
  if (!shader) return undefined;
  let outputs: Declaration[] = [];
  const afterPass = (pass: string, module: Module): void => {
    if (pass !== 'declare-vertex-outputs') return;
    outputs = varyingsOf(module, 'output').map(({ name, type, decorations }) => ({
      name,
      type,
      decorations: { ...decorations },
    }));
  };
  const own: CompileOptions = { stage: 'vertex', include: shader.include, afterPass, onRule: undefined };
  // The fragment shader's constants need not be the vertex shader's too.
  const options = { ...fragmentOptions, ...own, mayLackConstant: () => true };
  const context = Object.assign(createContext(options, target), { apart: true });
  try {
    const [{ bindings }] = legalizeWith([frontEnd([shader.source], options, context)], context, frontEnd.select);
    const used = bindings.filter((binding) => binding.used);
    return {
      outputs,
      resources: new Map(used.map((one) => [bindingKey({ set: one.group, binding: one.binding }), one])),
    };
  } catch (error) {
    if (error instanceof CompileError || error instanceof OptionError) return undefined;
    throw error;
  }
}
