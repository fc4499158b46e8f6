/** The WGSL back end. It only prints: the pipeline has removed whatever core WGSL cannot say. */
import type { Module } from '../../../ir/module.js';
import type { Context } from '../../../target/context.js';
import { literal } from '../../text/expression.js';
import { LimitCheck, type Limits } from '../../text/limits.js';
import { joinSections } from '../../text/module-scope.js';
import { Placement } from '../../text/placement.js';
import { marked, type Style } from '../../text/style.js';
import { Declarations } from './declarations.js';
import { directives } from './directives.js';
import { WgslEntryPoint } from './entry-point.js';
import { WgslFunction } from './function.js';

/** Those of Dawn, which counts depth more strictly than the specification. Types leave its parser room for the statements around them. */
const LIMITS: Limits = {
  depth: 127,
  elseIf: 1,
  parameters: 255,
  arrayLength: 65535,
  members: 16383,
  values: 32767,
  typeDepth: 32,
};

export function printWgsl(module: Module, context?: Context, style: Style = {}): string {
  const limits = new LimitCheck(module, LIMITS, context);
  const declarations = new Declarations(module, limits, style);
  const placement = new Placement(module, style);
  limits.inputs();
  const functions = module.functions.map((fn) =>
    new (fn === module.entry ? WgslEntryPoint : WgslFunction)(fn, declarations, placement, limits).write(),
  );
  for (const { pointer } of declarations.used) limits.variable(pointer);
  const globals = module.variables
    .filter((variable) => declarations.used.has(variable))
    .map((variable) => marked(style, variable.span, declarations.global(variable)));
  const overrides = [...module.overrides].map(([override, { span }]) => {
    const { specId, type, value } = override;
    return marked(
      style,
      span,
      `@id(${specId}) override ${declarations.nameOf(override)}: ${type.name} = ${literal(type, value).text};`,
    );
  });
  const { constants, structs } = declarations;
  return joinSections([directives(module), [...overrides, ...constants], ...structs, globals, ...functions]);
}
