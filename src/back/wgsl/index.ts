/** The WGSL back end. It only prints: the pipeline has removed whatever core WGSL cannot say. */
import type { Module } from '../../ir/module.js';
import { WGSL } from '../../target/profiles.js';
import { literal } from '../text/expression.js';
import { Placement } from '../text/placement.js';
import { Declarations } from './declarations.js';
import { directives } from './directives.js';
import { WgslEntryPoint } from './entry-point.js';
import { WgslFunction } from './function.js';

export const WGSL_BACKEND = {
  name: 'WGSL',
  capabilities: WGSL,
  essential: ['separateSamplers'] as const,
  print: printWgsl,
};

function printWgsl(module: Module): string {
  const declarations = new Declarations(module);
  const placement = new Placement(module);
  const functions = module.functions.map((fn) =>
    (fn === module.entry
      ? new WgslEntryPoint(module, declarations, placement)
      : new WgslFunction(fn, declarations, placement)
    ).write(),
  );
  const globals = module.variables
    .filter((variable) => declarations.used.has(variable))
    .map((variable) => declarations.global(variable));
  const overrides = [...module.overrides.keys()].map((override) => {
    const { specId, type, value } = override;
    return `@id(${specId}) override ${declarations.nameOf(override)}: ${type.name} = ${literal(type, value).text};`;
  });
  const sections = [directives(module), [...overrides, ...declarations.constants]].map((lines) => lines.join('\n'));
  return `${[...sections, ...declarations.structs, globals.join('\n'), ...functions].filter(Boolean).join('\n\n')}\n`;
}
