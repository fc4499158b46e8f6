/** The built-in functions that only one stage has. */
import { hasDerivatives } from '../../../ir/interface.js';
import { Derivative, Op } from '../../../ir/op.js';
import type { CoreIntrinsic } from '../../../ir/opcodes/intrinsics.js';
import { direct, identity, operations, type Recipe } from '../../shared/recipes.js';
import * as gates from '../language/gates.js';
import { type Gate, inStage } from '../language/gates.js';
import { type Expr, rootVariable } from '../tree/tree.js';
import { type Family, FLOAT, family, type Group, pure, TRANSCENDENTAL_FLOATS } from './overload.js';

/** Declares the derivative functions. A derivative is zero for a constant, and where no quads are declared. */
function derivatives(suffix: string, kind: Derivative, gate: Gate): Family {
  const of =
    (op: Op): Recipe =>
    (b, args, type) =>
      args[0].op === Op.constant || !hasDerivatives(b.module) ? b.number(type, 0) : b.opWith(op, kind, args);
  return pure('T(T)', TRANSCENDENTAL_FLOATS, `${inStage('fragment', gate)} ${gates.COMPUTE_DERIVATIVES}`, {
    [`dFdx${suffix}`]: of(Op.ddx),
    [`dFdy${suffix}`]: of(Op.ddy),
    [`fwidth${suffix}`]: of(Op.fwidth),
  });
}

function interpolation(name: string, operands: string): Family {
  const checkArguments = ([interpolant]: readonly Expr[]): string | undefined =>
    rootVariable(interpolant)?.space === 'input' ? undefined : 'the first argument must be an input of the shader';
  const gate = inStage('fragment', gates.SAMPLE_INTERPOLATION);
  return family(`T(memory T${operands})`, TRANSCENDENTAL_FLOATS, gate, operations(name), { checkArguments });
}

function onStream(name: CoreIntrinsic): Recipe {
  return (b, [stream]) => b.intrinsic(name, [], stream ? Number(stream.value) : 0);
}

function stageFunctions(): Family[] {
  return [
    derivatives('', Derivative.any, '110 es300 OES_standard_derivatives'),
    derivatives('Coarse', Derivative.coarse, '450 ARB_derivative_control'),
    derivatives('Fine', Derivative.fine, '450 ARB_derivative_control'),
    interpolation('interpolateAtCentroid', ''),
    interpolation('interpolateAtSample', ', int'),
    interpolation('interpolateAtOffset', ', vec2'),
    family('void()', FLOAT, 'geometry', {
      EmitVertex: onStream('emitVertex'),
      EndPrimitive: onStream('endPrimitive'),
    }),
    family('void(const int)', FLOAT, inStage('geometry', '400 ARB_gpu_shader5'), {
      EmitStreamVertex: onStream('emitVertex'),
      EndStreamPrimitive: onStream('endPrimitive'),
    }),
    family(
      'vec4()',
      FLOAT,
      'vertex&compat',
      { ftransform: direct(Op.matMul) },
      { implicit: ['gl_ModelViewProjectionMatrix', 'gl_Vertex'] },
    ),
    family(
      'bool()',
      FLOAT,
      'fragment&EXT_demote_to_helper_invocation',
      { helperInvocationEXT: identity },
      { implicit: ['gl_HelperInvocation'] },
    ),
  ];
}

export const STAGE_FUNCTIONS: Group = {
  pattern: /^(dFd|fwidth|interpolateAt|Emit|End|ftransform|helperInvocation)/,
  families: stageFunctions,
};
