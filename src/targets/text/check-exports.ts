/**
 * Reports what a library's functions cannot get from their caller. Within a shader, a resource that the target lacks is
 * rewritten together with its variable, but the variable behind a library's parameter is the caller's.
 */

import { mayHaveAny } from '../../analysis/mentions.js';
import type { Capabilities } from '../../features/capabilities.js';
import { cloneModule } from '../../ir/clone.js';
import type { Module } from '../../ir/module.js';
import { Trait } from '../../ir/opcodes/traits.js';
import { containsType, isHandle } from '../../ir/type-queries.js';
import type { ImageType, Type } from '../../ir/types.js';
import { refuseInterface } from '../../link/select-exports.js';
import { lowerOperations } from '../../lower/operations/lower-operations.js';
import type { Pass, Reporter } from '../../pass/pass.js';

export interface ExportLimits {
  /** Whether the language has a type for a sampled texture of this shape. */
  readonly hasTexture: (type: ImageType) => boolean;
  /** Whether combined samplers may be in arrays and structs. */
  readonly nestsSamplers: boolean;
}

function canPassHandle(type: Type, { hasTexture }: ExportLimits): boolean {
  if (type.kind !== 'image') return type.kind === 'sampler';
  return type.usage !== 'storage' && type.dim !== 'subpass' && type.texel.bits === 32 && hasTexture(type);
}

/** Within an array or a struct, no pass splits, combines or reshapes a sampler. */
function needsNoLowering(type: Type): boolean {
  return type.kind === 'image' && type.usage === 'combined' && ['2d', '3d', 'cube'].includes(type.dim);
}

function canPass(type: Type, limits: ExportLimits): boolean {
  if (type.kind === 'pointer') return ['function', 'private'].includes(type.space) && canPass(type.pointee, limits);
  if (isHandle(type)) return canPassHandle(type, limits);
  const canNest = (part: Type): boolean => limits.nestsSamplers && needsNoLowering(part) && canPassHandle(part, limits);
  return !containsType(type, (part) => isHandle(part) && !canNest(part));
}

type Options = ExportLimits & { readonly capabilities: Capabilities };

export function checkExports(module: Module, options: Options, { diagnostics, targetName }: Reporter): boolean {
  for (const fn of module.exports) {
    for (const { name } of fn.params.filter(({ type }) => !canPass(type, options))) {
      const message = `in ${targetName}, a library cannot be passed a resource of the type that '${name}' has`;
      diagnostics.error(fn.span, message, `let '${fn.name}' use a global, or export only other functions`);
    }
  }
  if (mayHaveAny(module, Trait.subgroup)) {
    // Some subgroup operations are built from the index of the invocation, which is an input.
    const lowered = cloneModule(module);
    lowerOperations(lowered, options.capabilities);
    refuseInterface(lowered, diagnostics);
  }
  diagnostics.throwIfFailed();
  return false;
}

export const CHECK_EXPORTS: Pass<Options> = { name: 'check-exports', run: checkExports };
