/** Declares global variables, and spells them where the code mentions them. */

import { isVarying, shadesSamples, varyingsOf } from '../../../interface/slots.js';
import type { Builtin, Decorations } from '../../../ir/interface.js';
import type { Module } from '../../../ir/module.js';
import type { Variable } from '../../../ir/nodes.js';
import { variablePrecision } from '../../../ir/precision.js';
import { asStruct, partType } from '../../../ir/type-queries.js';
import { F32, type Type } from '../../../ir/types.js';
import { call, type Expression, element, infix, word, wordOr } from '../../text/expression.js';
import { directive, type Item, type Struct, struct } from '../../text/tree.js';
import { ES_BUILTINS, isSuppliedUniform } from '../builtins.js';
import { type Std140Member, std140Members } from '../std140.js';
import { type Declarations, isClear } from './declarations.js';

export function spellGlobal(declarations: Declarations, variable: Variable): Expression {
  const { builtin } = variable.decorations;
  if (builtin === 'sampleMask' && variable.space === 'input') return word('gl_SampleMaskIn');
  if (builtin) return word(ES_BUILTINS[builtin] as string);
  if (variable.space === 'private') return declarations.nameOf(variable);
  if (isSuppliedUniform(variable)) return word(variable.name);
  const whole = declarations.module.splitFrom.get(variable);
  const name = declarations.interface.ofVariable(variable);
  return whole ? spellPath(declarations, name, whole.type, variable.decorations.path) : name;
}

/** The inputs that make the shader run for each sample, if the code that was written no longer mentions them. */
export function mentionsToKeep(declarations: Declarations): Expression[] {
  const { module, used } = declarations;
  const dropped = module.variables.filter((variable) => shadesSamples(variable, module.stage) && !used.has(variable));
  for (const variable of dropped) used.add(variable);
  return dropped.map((variable) => spellGlobal(declarations, variable));
}

/** Follows the steps from a uniform to a part of it, such as `[1].map`. */
function spellPath(
  declarations: Declarations,
  uniform: Expression,
  whole: Type,
  path: Decorations['path'] = [],
): Expression {
  let [part, type] = [uniform, whole];
  for (const step of path) {
    const index = type.kind === 'struct' ? type.members.findIndex(({ name }) => name === step) : Number(step);
    part = declarations.part(part, type, index);
    type = partType(type, index);
  }
  return part;
}

/**
 * Declares the globals that the code mentions. It also keeps outputs, which the next stage may name, and the blocks of
 * a WebGL shader, which its application may look up.
 */
export function declareGlobals(declarations: Declarations): Item[] {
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
  const items = new Map<object, Item>();
  for (const variable of module.variables.filter(isKept)) {
    const item = declareGlobal(declarations, variable);
    if (item) items.set(module.splitFrom.get(variable) ?? variable, Object.assign(item, { span: variable.span }));
  }
  return [...items.values()];
}

function declareGlobal(declarations: Declarations, variable: Variable): Item | undefined {
  const { space, initializer, decorations } = variable;
  const { module } = declarations;
  const type = module.splitFrom.get(variable)?.type ?? variable.type;
  const precision = variablePrecision(variable);
  if (decorations.builtin) return redeclareBuiltin(declarations, variable, decorations.builtin);
  if (space === 'private') {
    const value = initializer && !isClear(initializer) ? declarations.value(type, initializer.value) : undefined;
    return Object.assign(declarations.declare(type, declarations.nameOf(variable), precision), { value });
  }
  if (isSuppliedUniform(variable)) return undefined;
  const name = declarations.interface.ofVariable(variable);
  if (decorations.layout)
    return declareBlock(declarations, variable, type.kind === 'array' ? element(name, type.length) : name);
  if (space === 'uniform') return declarations.declare(type, name, precision, [word('uniform')]);
  const { location, interpolation, sampling, invariant, index } = decorations;
  const isBare = declarations.style.minify && isSoleColor(module, variable);
  const qualifiers = isVarying(variable, module.stage)
    ? [invariant && space === 'output' && 'invariant', interpolation !== 'smooth' && interpolation, sampling]
    : [location !== undefined && !isBare && layoutQualifier(index ? { location, index } : { location })];
  const leading = [...qualifiers, space === 'input' ? 'in' : 'out']
    .filter((each) => each !== false && each !== undefined)
    .map(wordOr);
  const isWidened = isBare && type.scalar === F32 && declarations.defaults.float === 'high';
  return declarations.declare(type, name, isWidened ? 'high' : precision, leading);
}

/** `layout(std140)` or `layout(location = 0, index = 1)`. */
export function layoutQualifier(ids: string | Readonly<Record<string, number>>): Expression {
  if (typeof ids === 'string') return call('layout', [word(ids)]);
  return call(
    'layout',
    Object.entries(ids).map(([id, value]) => infix(word(id), '=', wordOr(value))),
  );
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
): Item | undefined {
  const name = word(ES_BUILTINS[builtin] as string);
  if (builtin === 'clipDistance' || builtin === 'cullDistance')
    return declarations.declare(type, name, 'high', [word(space === 'input' ? 'in' : 'out')]);
  return decorations.invariant && declarations.module.stage === 'vertex' && space === 'output'
    ? directive(['invariant', name])
    : undefined;
}

function declareBlock(declarations: Declarations, variable: Variable, instance: Expression): Struct {
  const { anonymous } = variable.decorations;
  const type = asStruct(variable.type);
  const block = declarations.interface.ofBlock(variable);
  const members = (std140Members(type, variable.layout) as Std140Member[]).flatMap(({ index, rowMajor, padding }) => {
    const member = type.members[index];
    const name = anonymous ? declarations.interface.of(member) : declarations.memberNames(type)[index];
    return [
      ...padding.map((filler, i) =>
        declarations.declare(filler, word(`tepui_${block.text}_pad${index}_${i}`.replace(/_+/g, '_'))),
      ),
      declarations.declare(
        member.type,
        name as Expression,
        member.precision,
        rowMajor ? [layoutQualifier('row_major')] : [],
      ),
    ];
  });
  const qualifiers = [layoutQualifier('std140'), word('uniform')];
  return { ...struct(block, members), qualifiers, instance: anonymous ? undefined : instance };
}
