/**
 * Turns the parameters and the result of an entry point into input and output variables, which later passes expect.
 *
 *   entry @main(%i: u32): vec4<f32> { … return %p }
 *   =>   entry @main() { %i = bitcast (load @i) … store @output, %p;  return }
 *
 * Built-ins get the types that GLSL gives them. The two linear indices, which only WGSL has, are computed. The
 * static use becomes the decoration `referenced`, which survives the passes that replace variables.
 */
import { overrideValue } from '../../interface/sizes.js';
import { Builder } from '../../ir/builder.js';
import { startOf } from '../../ir/cursor.js';
import type { Builtin, Decorations } from '../../ir/interface.js';
import type { Module } from '../../ir/module.js';
import { type Inst, NONE } from '../../ir/nodes.js';
import { Op } from '../../ir/op.js';
import { isPortList, type NamedPort, namedPorts, outputsOf, type Port } from '../../ir/signature.js';
import { arrayOf, I32, type Override, type Type, U32, VOID, vectorOf } from '../../ir/types.js';
import { resolveAll, walk } from '../../ir/walk.js';
import type { Pass } from '../../pass/pass.js';
import { findBuiltin } from './io-to-temporaries.js';

const SIGNED: readonly (Builtin | undefined)[] = ['vertexIndex', 'instanceIndex', 'sampleId', 'primitiveId'];

export function signatureToGlobals(module: Module): boolean {
  if (module.entryPoints.length !== 1) return false;
  const { entryPoint } = module;
  const { fn, signature } = entryPoint;
  if (!signature) return false;

  const b = new Builder(module, startOf(fn.body));
  for (const [i, param] of fn.params.entries()) {
    const ports = signature.parameters[i];
    b.span = param.span || fn.span;
    const parts = namedPorts(param, ports).map((input) => readInput(b, input));
    param.forwardTo(isPortList(ports) ? b.construct(param.type, parts) : parts[0]);
  }
  fn.body.params = NONE;
  resolveAll(fn.body);

  b.span = fn.span;
  const outputs = outputsOf(fn, signature).map((output) => declare(b, 'output', output));
  walk(fn.body, (inst) => {
    if (inst.op !== Op.return || !signature.result) return;
    b.at(inst);
    const parts = isPortList(signature.result) ? b.parts(inst.args[0]) : inst.args;
    for (const [i, output] of outputs.entries()) {
      const isMask = output.variable.decorations.builtin === 'sampleMask';
      b.store(isMask ? b.access(output, 0) : output, isMask ? b.bitcast(parts[i], I32) : parts[i]);
    }
    inst.args = [];
  });
  fn.returnType = VOID;
  for (const { decorations } of entryPoint.staticUse?.variables ?? []) decorations.referenced = true;
  entryPoint.signature = entryPoint.staticUse = null;
  return true;
}

function readInput(b: Builder, input: NamedPort): Inst {
  const { builtin } = input.port;
  if (builtin === 'workgroupIndex' || builtin === 'globalInvocationIndex') return linearIndex(b, builtin);
  const pointer = declare(b, 'input', input);
  return b.bitcast(b.load(builtin === 'sampleMask' ? b.access(pointer, 0) : pointer), input.type);
}

/** Numbers the workgroups or the invocations of a dispatch, with x changing fastest. */
function linearIndex(b: Builder, index: 'workgroupIndex' | 'globalInvocationIndex'): Inst {
  const read = (builtin: Builtin): Inst[] =>
    b.parts(readInput(b, { name: builtin, type: vectorOf(U32, 3), port: { builtin } }));
  const [x, y, z] = read(index === 'workgroupIndex' ? 'workgroupId' : 'globalInvocationId');
  const sizes = b.module.modes.workgroupSize ?? [];
  const [width, height] = read('numWorkgroups').map((count, axis) =>
    index === 'workgroupIndex' || axis === 2 ? count : b.op(Op.mul, count, sizeValue(b, sizes[axis] ?? 1)),
  );
  return b.op(Op.add, x, b.op(Op.mul, width, b.op(Op.add, y, b.op(Op.mul, height, z))));
}

function sizeValue(b: Builder, size: number | Override): Inst {
  return typeof size === 'number' ? b.uint(size) : b.convert(overrideValue(b, size), U32);
}

/** Returns the pointer to the variable for an input or output. */
function declare({ module, span }: Builder, space: 'input' | 'output', { name, type, port }: NamedPort): Inst {
  const { builtin } = port;
  const declared = builtin && findBuiltin(module, space, builtin);
  if (declared) return declared.pointer;
  const decorations = decorationsOf(port, space, module.stage === (space === 'input' ? 'fragment' : 'vertex'));
  return module.addVariable(name, space, storedType(type, builtin), decorations, span).pointer;
}

function storedType(type: Type, builtin: Builtin | undefined): Type {
  return builtin === 'sampleMask' ? arrayOf(I32, 1) : SIGNED.includes(builtin) ? I32 : type;
}

/** A struct may serve several stages, so its members may have attributes that mean nothing in this one. */
function decorationsOf(port: Port, space: 'input' | 'output', isVarying: boolean): Decorations {
  const { builtin, location, index, interpolation, sampling, invariant } = port;
  const decorations: Decorations = builtin ? { builtin } : { location };
  if (index !== undefined && space === 'output') decorations.index = index;
  if (invariant && space === 'output') decorations.invariant = true;
  if (isVarying && interpolation && interpolation !== 'smooth') decorations.interpolation = interpolation;
  if (isVarying && (sampling === 'centroid' || sampling === 'sample')) decorations.sampling = sampling;
  if (isVarying && sampling === 'either') decorations.fromEitherVertex = true;
  decorations.referenced = true;
  return decorations;
}

export const SIGNATURE_TO_GLOBALS: Pass = { name: 'signature-to-globals', run: signatureToGlobals };
