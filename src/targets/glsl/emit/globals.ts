/** Declares global variables, and spells them where the code mentions them. */

import { isVarying, shadesSamples, varyingsOf } from '../../../interface/slots.js';
import type { Builtin } from '../../../ir/interface.js';
import type { Layout } from '../../../ir/layout.js';
import type { Module } from '../../../ir/module.js';
import type { Variable } from '../../../ir/nodes.js';
import { variablePrecision } from '../../../ir/precision.js';
import { F32, partType, type StructType, scalarOf, type Type } from '../../../ir/types.js';
import { ES_BUILTINS, isSuppliedUniform } from '../../../target/es-builtins.js';
import { type Std140Member, std140Members } from '../../../target/std140.js';
import { marked } from '../../text/style.js';
import { type Declarations, isClear } from './declarations.js';
import { ELEMENTS } from './interface-names.js';

export function spellGlobal(declarations: Declarations, variable: Variable): string {
  const { builtin } = variable.decorations;
  if (builtin === 'sampleMask' && variable.space === 'input') return 'gl_SampleMaskIn';
  if (builtin) return ES_BUILTINS[builtin] as string;
  if (variable.space === 'private') return declarations.nameOf(variable);
  if (isSuppliedUniform(variable)) return variable.name;
  const bundle = declarations.module.bundles.get(variable);
  const name = declarations.interface.ofVariable(variable);
  return bundle ? name + spellPath(declarations, bundle.type, variable.name.slice(bundle.name.length)) : name;
}

/** The inputs that make the shader run for each sample, if the code that was written no longer mentions them. */
export function mentionsToKeep(declarations: Declarations): string[] {
  const { module, used } = declarations;
  const dropped = module.variables.filter((variable) => shadesSamples(variable, module.stage) && !used.has(variable));
  for (const variable of dropped) used.add(variable);
  return dropped.map((variable) => spellGlobal(declarations, variable));
}

/** The steps from a uniform to a part of it, such as `[1].map`, as the output spells them. */
function spellPath(declarations: Declarations, whole: Type, path: string): string {
  let type = whole;
  return path.replace(/.[^.[]*/g, (step) => {
    const outer = type;
    const index = outer.kind === 'struct' ? outer.members.findIndex(({ name }) => step === `.${name}`) : 0;
    type = partType(outer, index);
    if (outer.kind === 'struct') return `.${declarations.memberNames(outer)[index]}`;
    return type.kind === 'array' ? `${step}.${ELEMENTS}` : step;
  });
}

/**
 * What the code does not mention is left out, but for outputs, which the next stage may name, and the blocks of a
 * WebGL shader, which its application may look up.
 */
export function declareGlobals(declarations: Declarations): string[] {
  const { module, used } = declarations;
  const isKept = (variable: Variable): boolean => {
    const { builtin, layout } = variable.decorations;
    return (
      used.has(variable) ||
      (variable.space === 'output' && !builtin) ||
      Boolean(layout && module.rules.keepsUnusedBlocks)
    );
  };
  // Each part of an array of resources declares the whole.
  const lines = new Map(
    module.variables.filter(isKept).map((variable) => [declareGlobal(declarations, variable), variable]),
  );
  lines.delete('');
  return [...lines].map(([line, { span }]) => marked(declarations.style, span, line));
}

function declareGlobal(declarations: Declarations, variable: Variable): string {
  const { space, initializer, decorations } = variable;
  const { module } = declarations;
  const type = module.bundles.get(variable)?.type ?? variable.type;
  const precision = variablePrecision(variable);
  if (decorations.builtin) return redeclareBuiltin(declarations, variable, decorations.builtin);
  if (space === 'private') {
    const initial =
      initializer && !isClear(initializer) ? ` = ${declarations.value(type, initializer.value).text}` : '';
    return `${declarations.declarator(type, declarations.nameOf(variable), precision)}${initial};`;
  }
  if (isSuppliedUniform(variable)) return '';
  const name = declarations.interface.ofVariable(variable);
  if (decorations.layout) {
    const instance = decorations.anonymous ? '' : ` ${name}${type.kind === 'array' ? `[${type.length}]` : ''}`;
    return `${declareBlock(declarations, variable)}${instance};`;
  }
  if (space === 'uniform') return `uniform ${declarations.declarator(type, name, precision)};`;
  const { location, interpolation, sampling, invariant, index } = decorations;
  const isBare = declarations.style.minify && isSoleColor(module, variable);
  const qualifiers = isVarying(variable, module.stage)
    ? [invariant && space === 'output' && 'invariant', interpolation !== 'smooth' && interpolation, sampling]
    : [location !== undefined && !isBare && `layout(location = ${location}${index ? ', index = 1' : ''})`];
  const isWidened = isBare && scalarOf(type) === F32 && declarations.defaults.float === 'high';
  const declarator = declarations.declarator(type, name, isWidened ? 'high' : precision);
  return `${[...qualifiers, space === 'input' ? 'in' : 'out', declarator].filter(Boolean).join(' ')};`;
}

/** A lone colour output is at location 0 unless it says otherwise, and no other stage minds its precision. */
function isSoleColor(module: Module, { space, type, decorations }: Variable): boolean {
  const { stage } = module;
  if (stage !== 'fragment' || space !== 'output' || decorations.location !== 0 || type.kind === 'array') return false;
  return !decorations.index && varyingsOf(module, 'output').length === 1;
}

function redeclareBuiltin(
  declarations: Declarations,
  { type, space, decorations }: Variable,
  builtin: Builtin,
): string {
  const name = ES_BUILTINS[builtin] as string;
  if (builtin === 'clipDistance' || builtin === 'cullDistance')
    return `${space === 'input' ? 'in' : 'out'} ${declarations.declarator(type, name)};`;
  return decorations.invariant && declarations.module.stage === 'vertex' && space === 'output'
    ? `invariant ${name};`
    : '';
}

function declareBlock(declarations: Declarations, variable: Variable): string {
  const { anonymous, layout } = variable.decorations;
  const type = variable.type as StructType;
  const block = declarations.interface.ofBlock(variable);
  const lines = (std140Members(type, layout as Layout) as Std140Member[]).flatMap(({ index, rowMajor, padding }) => {
    const member = type.members[index];
    const name = anonymous ? declarations.interface.of(member) : declarations.memberNames(type)[index];
    return [
      ...padding.map((filler, i) =>
        declarations.declarator(filler, `tepui_${block}_pad${index}_${i}`.replace(/_+/g, '_')),
      ),
      `${rowMajor ? 'layout(row_major) ' : ''}${declarations.declarator(member.type, name as string, member.precision)}`,
    ];
  });
  return `layout(std140) uniform ${block} {\n${lines.map((line) => `  ${line};\n`).join('')}}`;
}
