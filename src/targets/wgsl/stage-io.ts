/** An entry point's inputs and outputs as WebGPU sees them, whether it has variables for them or a signature. */

import type { EntryPoint, Module } from '../../ir/module.js';
import { isIo } from '../../ir/nodes.js';
import { inputsOf, type NamedPort, outputsOf } from '../../ir/signature.js';
import type { Span } from '../../source/files.js';

export interface StageIo extends NamedPort {
  readonly space: 'input' | 'output';
  readonly span: Span;
}

export function stageIo({ variables }: Module, { fn, signature }: EntryPoint): StageIo[] {
  if (signature) {
    const { span } = fn;
    return [
      ...inputsOf(fn, signature).map(({ name, type, port }) => ({ name, type, port, space: 'input' as const, span })),
      ...outputsOf(fn, signature).map(({ name, type, port }) => ({ name, type, port, space: 'output' as const, span })),
    ];
  }
  return variables.filter(isIo).map(({ name, type, decorations, space, span }) => {
    const { builtin, location, interpolation, sampling, fromEitherVertex } = decorations;
    const port = { builtin, location, interpolation, sampling: fromEitherVertex ? ('either' as const) : sampling };
    return { name, type, port, space: space === 'input' ? space : 'output', span };
  });
}
