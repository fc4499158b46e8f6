/** How a target describes what it cannot express, and the errors that a missing capability causes on any target. */

import { holdsHandles, interfaceName, isStorageImage } from '../interface/resources.js';
import { glslTypeName } from '../interface/type-names.js';
import type { Module } from '../ir/module.js';
import { type Inst, rootOf, type Variable } from '../ir/nodes.js';
import { Op } from '../ir/op.js';
import { hasTrait, isAtomic } from '../ir/opcodes/table.js';
import { Trait } from '../ir/opcodes/traits.js';
import { containsType, scalarOf } from '../ir/type-queries.js';
import type { ScalarType } from '../ir/types.js';
import type { Reporter } from '../pass/pass.js';
import type { Span } from '../source/files.js';
import type { Capabilities, Capability } from './capabilities.js';
import { SCALAR_NEEDS, writesResource } from './needs.js';

/** Something in a shader that the target cannot express. */
export interface Unsupported {
  /** The text that follows the target's name in the error, such as "has no multisampled arrays". */
  readonly message: string;
  /** What the author can write instead. */
  readonly hint?: string;
  /** The capability that would allow it. The error suggests it if the target lacks it. */
  readonly capability?: Capability;
  /** The check stops here, because every later use would repeat the error. */
  readonly isFatal?: boolean;
}

/**
 * The limits of a target's language, which no capability describes. They take precedence over the checks in this file.
 */
export interface CheckTable {
  /** Checks a global variable. The error is reported at the variable's first use. */
  readonly variable?: (variable: Variable, module: Module) => Unsupported | undefined;
  /** Whether the emitter declares a variable that the code does not use, which is then checked too. */
  readonly declaresUnused?: (variable: Variable, module: Module) => boolean;
  readonly instruction?: (inst: Inst) => Unsupported | undefined;
  /** The missing capabilities that need no general error, because the target lowers them or has an error of its own. */
  readonly handles?: readonly Capability[];
}

/** Reports an unsupported feature as an error. Without `has`, its capability is assumed to be missing. */
export function reportUnsupported(
  unsupported: Unsupported,
  span: Span,
  { diagnostics, targetName }: Reporter,
  has?: Capabilities,
): void {
  const { message, hint, capability, isFatal } = unsupported;
  const remedies = [hint, capability && !has?.[capability] && `use a target with the capability '${capability}'`];
  diagnostics[isFatal ? 'fatal' : 'error'](
    span,
    `${targetName} ${message}`,
    remedies.filter(Boolean).join(', or ') || undefined,
  );
}

export function unsupportedVariable(variable: Variable, module: Module, has: Capabilities): Unsupported | undefined {
  const { type, space } = variable;
  if (space !== 'uniform' && space !== 'storage' && space !== 'counter') return undefined;
  const name = interfaceName(variable);
  if (space !== 'uniform' && !has.storageResources) {
    const message = `has no storage buffers or atomic counters, such as '${name}'`;
    return { message, hint: 'read a texture or a uniform block instead' };
  }
  if (!has.imageUnits && holdsHandles(type))
    return { message: `has no images or samplers, such as '${name}'`, capability: 'imageUnits' };
  const image = type.kind === 'array' ? type.element : type;
  if (image.kind !== 'image') return undefined;
  // A struct of images is declared whole, with those that the code does not use.
  const whole = module.splitFrom.get(variable) ?? variable;
  if (!has.storageResources && containsType(whole.type, isStorageImage))
    return { message: `has no storage images, such as '${whole.name}'`, hint: 'sample a texture, and draw to another' };
  if (image.multisampled && (image.arrayed || image.usage === 'storage') && !has.allMultisampledImages) {
    const message = `has no multisampled ${image.arrayed ? 'arrays' : 'storage images'}, such as '${name}'`;
    return { message, capability: 'allMultisampledImages' };
  }
  return undefined;
}

const PAIR_PACKING = [
  Op.packHalf2x16,
  Op.packUnorm2x16,
  Op.packSnorm2x16,
  Op.unpackHalf2x16,
  Op.unpackUnorm2x16,
  Op.unpackSnorm2x16,
];

export function unsupportedInstruction(inst: Inst, { stage }: Module, has: Capabilities): Unsupported | undefined {
  const { op, args } = inst;
  if (!has.transcendentals && hasTrait(op, Trait.transcendental))
    return { message: `has no '${Op[op]}'`, capability: 'transcendentals', isFatal: true };
  if (!has.pack2x16 && PAIR_PACKING.includes(op))
    return { message: `has no '${Op[op]}'`, capability: 'pack2x16', isFatal: true };
  const writes = writesResource(inst);
  const isImageAtomic = isAtomic(op) && rootOf(args[0]).op === Op.texelPointer;
  // The resource has already been reported as unsupported.
  if (!has.storageResources && (writes || isImageAtomic)) return undefined;
  if (writes && stage === 'vertex' && !has.vertexStores) {
    const message = 'does not let a vertex shader write to a buffer or image';
    return { message, hint: 'do it in a compute shader', capability: 'vertexStores' };
  }
  if (isImageAtomic) return has.imageAtomics ? undefined : NO_IMAGE_ATOMICS;
  if (!isAtomic(op) || has.floatAtomics || scalarOf(args[0].pointee).class !== 'float') return undefined;
  const message = `has no atomic operations on '${glslTypeName(scalarOf(args[0].pointee))}'`;
  return { message, hint: "use 'uint'", capability: 'floatAtomics' };
}

const NO_IMAGE_ATOMICS: Unsupported = {
  message: 'has no atomic operations on images',
  hint: 'keep the values in a storage buffer',
  capability: 'imageAtomics',
};

export function unsupportedScalar(scalar: ScalarType): Unsupported {
  const family = scalar.class === 'float' ? 'floats' : 'integers';
  const message = `has no ${scalar.bits}-bit ${family}, such as '${glslTypeName(scalar)}'`;
  return { message, hint: `use '${scalar.class}'`, capability: SCALAR_NEEDS[scalar.name] };
}
