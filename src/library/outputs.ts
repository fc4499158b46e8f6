/**
 * Rewrites what a shader outputs. GLSL and SPIR-V store outputs to variables, whereas an entry point in WGSL returns
 * them, and a user's pass should not need code for both.
 */
import { type Builtin, type Stage, sharesOutputs } from '../ir/interface.js';
import type { EntryPoint, Module } from '../ir/module.js';
import type { Inst } from '../ir/nodes.js';
import type * as Public from '../ir/public.js';
import { isPortList, namedPorts, type Ports } from '../ir/signature.js';
import { exitsOf } from '../lower/io/io-to-temporaries.js';
import { ownCallback } from './arguments.js';
import { type Builder, UserBuilder } from './builder.js';
import { before } from './cursors.js';
import { settle, substituteFor } from './editing.js';

export interface Output {
  /** The stage of the entry point that has the output. */
  readonly stage: Stage;
  readonly name: string;
  /** A built-in has no location, and neither has an output that the source leaves for the linker to place. */
  readonly location?: number;
  readonly builtin?: Builtin;
}

// biome-ignore lint/suspicious/noConfusingVoidType: a rewriter returns nothing for an output that it leaves alone
export type OutputRewriter = (value: Public.Inst, builder: Builder, output: Output) => Public.Inst | undefined | void;

/**
 * Calls `rewriter` with the final value of each output, at each place where outputs leave a shader. A value that it
 * returns is output instead. Returns whether there was any. A tessellation control shader is left alone, since its
 * invocations share their outputs.
 */
export function rewriteOutputs(module: Public.Module, rewriter: OutputRewriter): boolean {
  const own = settle(module);
  ownCallback(rewriter);
  const changes = own.entryPoints.flatMap((entryPoint) => {
    const { stage, signature } = entryPoint;
    if (sharesOutputs(stage) || (signature && !signature.result)) return [];
    return exitsOf(own, entryPoint).map((exit) => {
      const b = new UserBuilder(own).moveTo(before(exit));
      const visit: Visit = (value, { name, location, builtin }) => {
        const given = rewriter(value, b, { stage, name, location, builtin });
        if (given && given !== value) return substituteFor(value, given);
        return undefined;
      };
      const ports = signature?.result;
      return ports ? rewriteResult(exit, ports, b, visit) : rewriteVariables(own, entryPoint, b, visit);
    });
  });
  return changes.includes(true);
}

type Visit = (value: Inst, output: Omit<Output, 'stage'>) => Inst | undefined;

function rewriteVariables({ variables }: Module, { io }: EntryPoint, b: UserBuilder, visit: Visit): boolean {
  let changed = false;
  for (const { space, name, pointer, decorations } of [...(io ?? variables)]) {
    if (space !== 'output') continue;
    const value = b.load(pointer);
    const replacement = visit(value, { ...decorations, name });
    if (replacement) b.store(pointer, replacement);
    // A load that is left behind would make an output count as used.
    if (!b.hasUsed(value)) value.remove();
    changed ||= replacement !== undefined;
  }
  return changed;
}

function rewriteResult(exit: Inst, ports: Ports, b: UserBuilder, visit: Visit): boolean {
  const [result] = exit.args;
  const outputs = namedPorts({ name: 'output', type: result.type }, ports);
  const values = outputs.map((_, i) => (isPortList(ports) ? b.extract(result, i) : result));
  const replacements = outputs.map(({ name, port }, i) => visit(values[i], { ...port, name }));
  if (!replacements.some(Boolean)) {
    for (const value of values) if (value !== result && !b.hasUsed(value)) value.remove();
    return false;
  }
  const parts = values.map((value, i) => replacements[i] ?? value);
  exit.args = [isPortList(ports) ? b.construct(result.type, ...parts) : parts[0]];
  return true;
}
