/**
 * Reports what WebGPU's compatibility mode forbids and no lowering replaces. That mode runs on OpenGL ES 3.1 and
 * Direct3D 11.
 */

import { reportUnsupported, type Unsupported } from '../../features/unsupported.js';
import { imageOperands } from '../../ir/image-operands.js';
import type { Module } from '../../ir/module.js';
import type { Inst } from '../../ir/nodes.js';
import { Op } from '../../ir/op.js';
import { isFineDerivative } from '../../ir/opcodes/table.js';
import { walkModule } from '../../ir/walk.js';
import type { Pass, Reporter } from '../../pass/pass.js';
import { type StageIo, stageIo } from './stage-io.js';

const TEXEL_READS = [Op.sample, Op.gather, Op.fetch];

function unsupportedIo({ name, port: { builtin, interpolation, sampling } }: StageIo): Unsupported | undefined {
  if (builtin === 'sampleId' || builtin === 'sampleMask') return { message: `has no built-in '${name}'` };
  if (sampling === 'sample') return { message: `cannot interpolate '${name}' for each sample` };
  if (interpolation === 'noperspective') return { message: `cannot interpolate '${name}' without perspective` };
  if (interpolation !== 'flat' || sampling === 'either') return undefined;
  return { message: `cannot take '${name}' from the first vertex`, hint: 'write @interpolate(flat, either)' };
}

function unsupportedInstruction(inst: Inst): Unsupported | undefined {
  const { op, type, args } = inst;
  if (isFineDerivative(inst)) return { message: 'has no fine derivatives', hint: 'use the plain or the coarse form' };
  if (op === Op.load && type.kind === 'image') {
    if (type.dim === 'cube' && type.arrayed) return { message: 'has no arrays of cube maps' };
    if (type.usage === 'storage' && type.format.startsWith('rg32'))
      return { message: 'has no storage images with two channels of 32 bits', hint: 'use four channels' };
  }
  const image = TEXEL_READS.includes(op) ? args[0].type : undefined;
  if (image?.kind !== 'image' || !image.depth || imageOperands(inst).compare) return undefined;
  return { message: 'reads a depth texture only by comparison', hint: 'bind it a second time, as a texture of floats' };
}

export function checkCompatibility(module: Module, _: unknown, { diagnostics }: Reporter): boolean {
  const report = { diagnostics, targetName: "WebGPU's compatibility mode" };
  for (const entryPoint of module.entryPoints) {
    for (const io of stageIo(module, entryPoint)) {
      const isVarying = (entryPoint.stage === 'vertex') === (io.space === 'output');
      const problem = (isVarying || io.port.builtin) && unsupportedIo(io);
      if (problem) reportUnsupported(problem, io.span, report);
    }
  }
  walkModule(module, (inst) => {
    const problem = unsupportedInstruction(inst);
    if (problem) reportUnsupported(problem, inst.span, report);
  });
  return false;
}

export const CHECK_COMPATIBILITY: Pass = { name: 'check-compatibility', run: checkCompatibility };
