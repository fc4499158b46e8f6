/**
 * A WebGL program can draw any primitive, whereas WGSL for point sprites draws nothing else. So a program that uses
 * `gl_PointSize` or `gl_PointCoord` is compiled twice, with the same bindings and the same block of uniforms.
 */
import { compileStages } from '../driver/compile.js';
import type { CompileOptions } from '../driver/options.js';
import { type FrontEnd, type ProgramSources, readGlsl, sourcesByStage } from '../driver/sources.js';
import type { Module } from '../ir/module.js';
import type { Variable } from '../ir/nodes.js';
import { Op } from '../ir/op.js';
import { F32 } from '../ir/types.js';
import { walkModule } from '../ir/walk.js';
import { findBuiltin, makePrivate, readAsZero } from '../lower/io/io-to-temporaries.js';
import { viewportSize } from '../lower/io/lower-point-sprites.js';
import { retypePaths } from '../lower/resources/retype.js';
import type { CompiledShader } from '../runtime/stages.js';
import type { Diagnostic } from '../source/diagnostics.js';
import { WGSL_TARGET } from '../targets/wgsl/index.js';

export type Sources = Pick<ProgramSources, 'vertex' | 'fragment' | 'compute'>;

/** The WGSL target, with uniform initializers allowed: WGSL cannot express them, but the runtime applies them. */
const TARGET = { ...WGSL_TARGET, features: { ...WGSL_TARGET.features, uniformInitializers: true } };

interface Variants {
  shaders: CompiledShader[];
  forPoints?: CompiledShader[];
  diagnostics: Diagnostic[];
}

/** Finds the built-in that calls for sprites. `gl_PointSize = 1.0`, which WebGL needs for plain points, does not. */
function pointBuiltinOf(module: Module): Variable | undefined {
  const builtin = findBuiltin(module, 'output', 'pointSize') ?? findBuiltin(module, 'input', 'pointCoord');
  if (!builtin?.decorations.referenced) return undefined;
  let matters = builtin.space === 'input';
  walkModule(module, ({ op, args }) => {
    matters ||= args.includes(builtin.pointer) && !(op === Op.store && args[1] === module.number(F32, 1));
  });
  return matters ? builtin : undefined;
}

function compileWith(sources: Sources, options: CompileOptions, frontEnd: FrontEnd): Variants {
  const { diagnostics, ...stages } = compileStages<Sources, string>(
    [...sourcesByStage(sources)],
    options,
    frontEnd,
    TARGET,
  );
  return { shaders: Object.values(stages), diagnostics };
}

export function compileVariants(sources: Sources, options: CompileOptions): Variants {
  if (options.pointSprites !== undefined || !sources?.vertex) return compileWith(sources, options, readGlsl);
  let hasPoints = false;
  let vertex: Module;
  const read: FrontEnd = (shaders, settings, context) => {
    const module = readGlsl(shaders, settings, context);
    if (module.stage === 'vertex') vertex = module;
    const builtin = pointBuiltinOf(module);
    if (!builtin) return module;
    hasPoints = true;
    // Declaring the sprites' uniform here gives it the same place in both variants.
    viewportSize(vertex);
    if (context.pointSprites) return module;
    // Other primitives ignore the size, and have no coordinates.
    if (builtin.space === 'output') makePrivate(builtin);
    else readAsZero(module, builtin);
    retypePaths(module);
    return module;
  };
  const plain = compileWith(sources, options, read);
  if (!hasPoints) return plain;
  return { ...plain, forPoints: compileWith(sources, { ...options, pointSprites: true }, read).shaders };
}
