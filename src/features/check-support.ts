/**
 * Reports, at the source line, whatever the code still uses that the target cannot express. It runs after the lowerings
 * and the optimizer, so it refuses neither what has a lowering nor what is dead.
 */

import { hasUncommon, mayHaveAny, mayMentionUncommon, UNCOMMON } from '../analysis/mentions.js';
import { isOpen } from '../interface/sizes.js';
import { mustGet } from '../ir/collections.js';
import type { Module } from '../ir/module.js';
import type { Inst, Variable } from '../ir/nodes.js';
import { Op } from '../ir/op.js';
import { Trait } from '../ir/opcodes/traits.js';
import { walkModule } from '../ir/walk.js';
import type { Pass, Reporter } from '../pass/pass.js';
import type { Span } from '../source/files.js';
import type { Capabilities, Capability } from './capabilities.js';
import { findNeeds, lacksScalar, writesResource } from './needs.js';
import {
  type CheckTable,
  reportUnsupported,
  type Unsupported,
  unsupportedInstruction,
  unsupportedScalar,
  unsupportedVariable,
} from './unsupported.js';

export interface SupportOptions {
  readonly capabilities: Capabilities;
  readonly table: CheckTable;
}

/** The capabilities that a shader may still need at the end, and for which `unsupported.ts` has no specific error. */
export const REPORTED_BY_NAME = {
  int8: 'arithmetic on 8-bit integers',
  int16: 'arithmetic on 16-bit integers',
  float16: 'arithmetic on 16-bit floats',
  storage8: '8-bit numbers in buffers',
  storage16: '16-bit numbers in buffers, inputs and outputs',
  subgroups: 'subgroup operations',
  demote: 'demotion to a helper invocation',
  descriptorIndexing: 'arrays of resources with no length or a non-uniform index',
  int64Atomics: 'atomic operations on 64-bit integers',
  imageReadWithoutFormat: 'reading an image that has no format',
  imageWriteWithoutFormat: 'writing an image that has no format',
  int64Images: 'images of 64-bit integers',
  multiview: 'multiview rendering',
  vertexLayers: 'layers and viewports chosen before the geometry stage',
  sampleShading: 'shading and masking of single samples',
  clipDistances: 'clip and cull distances',
  dualSourceBlending: 'a second source of blending',
} satisfies Partial<Record<Capability, string>>;

const REPORTED_NAMES = Object.keys(REPORTED_BY_NAME) as (keyof typeof REPORTED_BY_NAME)[];

export function checkSupport(module: Module, options: SupportOptions, report: Reporter): boolean {
  const { capabilities: has, table } = options;
  const { diagnostics, targetName } = report;
  for (const size of module.modes.workgroupSize ?? []) {
    if (typeof size === 'number' ? size < 1 : Number(size.value) < 1 && !isOpen(module, size))
      diagnostics.fatal(module.span, "the workgroup's size must be at least 1", 'specialize its constant');
  }
  const lacking = REPORTED_NAMES.filter((name) => !has[name] && !table.handles?.includes(name));
  if (lacking.length === 0 && !mayHaveUnsupported(module, options)) return false;

  const problems: [Unsupported, Span][] = [];
  const note = (problem: Unsupported | undefined, span: Span): void => void (problem && problems.push([problem, span]));
  const used = new Set<Variable>();
  // One error for each scalar type is enough to say that the shader needs it.
  const scalars = new Set(mayMentionUncommon(module) ? UNCOMMON.filter((scalar) => lacksScalar(scalar, has)) : []);
  let hasEffects = false;
  const checkScalars = ({ type, args, span }: Inst): void => {
    let mask = type.scalars;
    for (let i = 0; i < args.length; i++) mask |= args[i].type.scalars;
    if (!hasUncommon({ scalars: mask })) return;
    for (const scalar of scalars)
      if (mask & scalar.scalars && scalars.delete(scalar)) note(unsupportedScalar(scalar), span);
  };
  const checkInst = (inst: Inst): void => {
    const { args } = inst;
    for (let i = 0; i < args.length; i++) {
      if (args[i].op !== Op.global || used.has(args[i].variable)) continue;
      const { variable } = args[i];
      used.add(variable);
      note(checkVariable(variable, module, options), inst.span);
    }
    if (scalars.size > 0) checkScalars(inst);
    hasEffects ||= writesResource(inst);
    note(table.instruction?.(inst) ?? unsupportedInstruction(inst, module, has), inst.span);
  };
  if (lacking.length === 0) walkModule(module, checkInst);
  const needs = lacking.length > 0 ? findNeeds(module, checkInst) : new Map<Capability, Span>();
  for (const variable of module.variables) {
    if (!used.has(variable) && table.declaresUnused?.(variable, module))
      note(checkVariable(variable, module, options), variable.span);
  }

  // A missing capability would also cause an error for each of its built-ins, so it is reported alone.
  const unmet = lacking.filter((name) => needs.has(name));
  for (const name of unmet)
    diagnostics.error(mustGet(needs, name), `${targetName} lacks the capability '${name}': ${REPORTED_BY_NAME[name]}`);
  if (unmet.length === 0) for (const [problem, span] of problems) reportUnsupported(problem, span, report, has);
  if (hasEffects && module.modes.earlyFragmentTests && has.storageResources && !has.earlyFragmentTests) {
    const message = `${targetName} has no early_fragment_tests: hidden fragments may write to buffers and images too`;
    diagnostics.warn(module.span, message);
  }
  return false;
}

function checkVariable(
  variable: Variable,
  module: Module,
  { capabilities, table }: SupportOptions,
): Unsupported | undefined {
  return table.variable?.(variable, module) ?? unsupportedVariable(variable, module, capabilities);
}

/** A quick test that lets most shaders skip the walk: it returns false only if nothing can be unsupported. */
function mayHaveUnsupported(module: Module, options: SupportOptions): boolean {
  const mindsStores = module.stage === 'vertex' || module.modes.earlyFragmentTests;
  return Boolean(
    options.table.instruction ||
      !options.capabilities.transcendentals ||
      !options.capabilities.pack2x16 ||
      mayMentionUncommon(module) ||
      mayHaveAny(module, Trait.atomic) ||
      (mindsStores && module.mayHave(Op.imageStore)) ||
      module.variables.some((one) => checkVariable(one, module, options) ?? (mindsStores && one.space === 'storage')),
  );
}

export const CHECK_SUPPORT: Pass<SupportOptions> = { name: 'check-support', run: checkSupport };
