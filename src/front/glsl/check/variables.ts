/** Checks declarations of variables and constants. */
import { type ApiChoice, NO_HINT, ONLY_IN, OPENGL_HABIT } from '../../../ir/conventions.js';
import { type ImageType, innermostElement, type Space, type Type } from '../../../ir/types.js';
import { asScalar, isZeroValue } from '../../../ir/values.js';
import type { Span } from '../../../source/files.js';
import { LIMITS } from '../../../source/limits.js';
import { PACK_420, SHADER4, V120 } from '../language/gates.js';
import { spell } from '../language/type-names.js';
import { constant, type Expr, Global, Kind, node, SPELLER, type Statement, VariableSymbol } from '../tree/tree.js';
import type { Checker } from './checker.js';
import { type Initializer, initialValue } from './constructors.js';
import {
  checkInputOrOutput,
  decorationsOf,
  destinationOf,
  flagsOf,
  isPerVertex,
  sizePerVertex,
  VARYING_FIELDS,
  VARYING_GROUPS,
} from './interface.js';
import type { LayoutField } from './layout-qualifiers.js';
import { mention, readOnlyAs } from './names.js';
import { precisionOf } from './precision.js';
import { allowOnly, groupsFor, type QualifierGroup, type Qualifiers } from './qualifiers.js';
import { redeclareBuiltin, resize } from './redeclarations.js';
import { specializationConstant } from './specialization.js';
import type { Declarator } from './structs.js';
import { Holds, holds, isNumeric, isUnsized, summarize } from './types.js';

const IN_AND_OUT = '130 es300 ARB_explicit_attrib_location ARB_separate_shader_objects ARB_fragment_coord_conventions';

const GLOBAL_OUT = `${IN_AND_OUT} fragment&${SHADER4}`;
const OF_LOCALS = ['const', 'precision', 'precise'] as const;

function globalSpace(c: Checker, { storage, span }: Qualifiers, type: Type): Space {
  switch (storage) {
    case undefined:
      return 'private';
    case 'attribute':
      c.require('vertex', span, "'attribute'");
      return 'input';
    case 'varying':
      return c.has('fragment') ? 'input' : 'output';
    case 'in':
    case 'out':
      c.require(storage === 'in' ? IN_AND_OUT : GLOBAL_OUT, span, `'${storage}' on a global variable`);
      return storage === 'in' ? 'input' : 'output';
    case 'uniform':
      return holds(type, Holds.counter) ? 'counter' : 'uniform';
    case 'shared':
      c.require('compute', span, "'shared'");
      return 'workgroup';
    case 'buffer':
      return c.fail(span, "'buffer' variables belong in a block");
    case 'inout':
      return c.fail(span, "only parameters can be 'inout'");
  }
}

function checkImage(c: Checker, { qualifiers: q, span }: Declarator, image: ImageType): void {
  const format = q.layout?.format;
  if (!format) {
    if (c.language.es) c.error(span, 'in GLSL ES, an image must have a format');
    return;
  }
  const texel = format.endsWith('ui') ? 'uint' : format.endsWith('i') ? 'int' : 'float';
  if (texel !== image.texel.class || format.includes('64') !== (image.texel.bits === 64))
    c.error(q.span, `the format '${format}' does not fit '${spell(image)}'`);
}

function choiceOfImage({ usage, dim }: ImageType): ApiChoice {
  if (dim === 'rect' || dim === 'external') return ONLY_IN.opengl;
  return usage === 'texture' ? ONLY_IN.vulkan : NO_HINT;
}

function checkUniform(c: Checker, declarator: Declarator): void {
  const { qualifiers: q, type, span, word } = declarator;
  const element = innermostElement(type);
  const isImage = element.kind === 'image' && element.usage === 'storage';
  const fields: LayoutField[] = ['location'];
  if (element.kind === 'atomic') c.noteApi(ONLY_IN.opengl);
  else if (element.kind === 'image') c.noteApi(choiceOfImage(element));
  if (holds(type, Holds.opaque)) fields.push('set', 'binding');
  else {
    c.require('opengl', span, `'${word.text}', a uniform outside a block,`);
    if (c.has('opengl')) c.noteApi(ONLY_IN.opengl);
  }
  if (isImage) fields.push('format');
  if (element.kind === 'atomic') fields.push('offset');
  if (element.kind === 'image' && element.dim === 'subpass') fields.push('input_attachment_index');
  const groups: QualifierGroup[] = isImage ? ['storage', 'precision', 'memory'] : ['storage', 'precision'];
  allowOnly(c, q, `a uniform '${spell(element)}'`, groups, fields);
  if (q.layout?.location !== undefined)
    c.require('430 es310 ARB_explicit_uniform_location vulkan', q.span, 'a location on a uniform');
  if (isImage) checkImage(c, declarator, element);
}

/** Gives the offset of an atomic counter, and moves its binding's next offset past it. */
export function placeCounter(c: Checker, { layout }: Qualifiers, size: number, span: Span): number {
  if (layout?.binding === undefined) c.fail(span, "an atomic counter needs a 'binding'");
  const offset = layout.offset ?? c.counterOffsets.get(layout.binding) ?? 0;
  if (offset % 4 !== 0) c.error(span, "an atomic counter's offset must be a multiple of 4");
  c.counterOffsets.set(layout.binding, offset + size);
  return offset;
}

function checkGlobal(c: Checker, declarator: Declarator, space: Space): void {
  const { qualifiers: q, type, span } = declarator;
  if (space === 'uniform' || space === 'counter') checkUniform(c, declarator);
  else if (space === 'input' || space === 'output') {
    const fields: LayoutField[] =
      space === 'output' && c.has('fragment') ? ['location', 'component', 'index'] : VARYING_FIELDS;
    if (q.layout?.location === undefined) c.noteApi(OPENGL_HABIT);
    allowOnly(c, q, `an ${space}`, VARYING_GROUPS, fields);
    checkInputOrOutput(c, q, space, isPerVertex(c, q, space) && type.kind === 'array' ? type.element : type, span);
  } else if (q.const) allowOnly(c, q, 'a constant', OF_LOCALS, ['constant_id']);
  else if (space === 'workgroup') {
    allowOnly(c, q, 'a global variable', ['storage', 'precision', 'precise', 'memory']);
    const access = q.memory?.find((word) => word === 'readonly' || word === 'writeonly');
    if (access) c.error(q.span, `a 'shared' variable cannot be '${access}'`);
  } else allowOnly(c, q, 'a global variable', groupsFor(type, ['precision', 'precise']));
}

function declareConstant(c: Checker, declarator: Declarator, initial: Expr): void {
  const { word, span, qualifiers } = declarator;
  const specId = qualifiers.layout?.constant_id;
  const { type } = initial;
  let value = initial.kind === Kind.constant ? constant(type, initial.detail, span) : initial;
  if (specId !== undefined) {
    if (initial.kind !== Kind.constant || type.kind !== 'scalar') {
      c.fail(span, 'a specialization constant must be a scalar whose default is a plain constant');
    }
    if (c.constantsById.has(specId) && !c.sharedAxes.delete(specId))
      c.error(span, `the constant_id ${specId} is taken`);
    value = specializationConstant(c, { name: word.text, type, value: asScalar(initial.detail), specId }, span);
    c.constantsById.set(specId, value);
  }
  const depth = value.kind === Kind.constant ? 0 : c.constantDepth || 1;
  if (depth > LIMITS.nesting)
    c.fail(span, `specialization constants depend on others deeper than the limit of ${LIMITS.nesting}`);
  if (value.kind === Kind.constant || !value.name) value.name = word.text;
  if (value.kind === Kind.constant) value.spelling = SPELLER.named(word.text, initial, span, c.scopes.depth > 0);
  c.declare(declarator, { kind: 'constant', value, depth });
  if (c.scopes.depth === 0 && value.kind === Kind.constant) c.unit.constants.set(word.text, value);
}

function initialization(variable: VariableSymbol, value: Expr): Statement {
  const { type, span } = value;
  const target = mention(variable, variable.span);
  return { kind: 'evaluate', span, value: node(Kind.assign, type, span, [target, value], null) };
}

function initializeGlobal(c: Checker, variable: VariableSymbol, value: Expr): void {
  const global = variable.asGlobal;
  const { span } = value;
  const isZero = value.kind === Kind.constant && isZeroValue(value.detail);
  if (variable.space === 'uniform') c.require('120', span, 'a default value for a uniform');
  else if (variable.space === 'workgroup' && isZero)
    c.require('EXT_null_initializer', span, "zeroing a 'shared' variable");
  else if (variable.space !== 'private') c.fail(span, `'${variable.name}' cannot have an initializer`);
  if (value.kind === Kind.constant) {
    global.initializer = value;
    return;
  }
  if (variable.space === 'uniform') c.fail(span, "a uniform's default value must be a constant expression");
  const allowed = '110 EXT_shader_non_constant_global_initializers';
  // WebGL 1 accepts such an initializer, and many shaders rely on that.
  const tolerated = !c.language.dialect && c.has('<es300');
  if (!value.isConstant && !tolerated) c.require(allowed, span, 'a global initializer that is not constant');
  global.initializedAtRunTime = true;
  c.unit.startup.body.push(initialization(variable, value));
}

function declareGlobal(c: Checker, declarator: Declarator, type: Type, space: Space): VariableSymbol {
  const { word, span, qualifiers: q } = declarator;
  const global = new Global(decorationsOf(q));
  const variable = new VariableSymbol(word.text, type, space, span, global);
  const precision = precisionOf(c, q, type, span);
  if (precision) global.decorations.precision = precision;
  if (space === 'output') Object.assign(global.decorations, destinationOf(c, q, [declarator]));
  if (space === 'counter') global.decorations.offset = placeCounter(c, q, 4 * summarize(type).scalars, q.span);
  global.format = q.layout?.format ?? '';
  variable.flags = flagsOf(c, q, type, precision);
  variable.readOnlyAs = readOnlyAs(c, space);
  variable.memory = q.memory;
  c.declare(declarator, variable);
  if (isPerVertex(c, q, space)) sizePerVertex(c, variable);
  return c.addGlobal(variable);
}

function checkType(c: Checker, { word, span, qualifiers }: Declarator, type: Type, space: Space): void {
  if (isNumeric(type)) return;
  if (type.kind === 'void') c.fail(span, `'${word.text}' cannot be 'void'`);
  if (holds(type, Holds.query)) {
    if (space !== 'function' && space !== 'private') c.fail(span, 'a ray query cannot have a storage qualifier');
  } else if (holds(type, Holds.opaque) && space !== 'uniform' && space !== 'counter') {
    c.fail(span, `a variable of type '${spell(type)}' must be a uniform or a parameter`);
  }
  if (holds(type, Holds.cooperativeMatrix) && space !== 'function' && space !== 'private')
    c.fail(span, `a variable of type '${spell(type)}' cannot have a storage qualifier`);
  if (space !== 'workgroup') c.checkValueSize(type, span);
  const mayBeOpen = !c.language.es || isPerVertex(c, qualifiers, space) || c.has('EXT_nonuniform_qualifier');
  if (type.kind === 'array' && holds(mayBeOpen ? type.element : type, Holds.unsizedArray)) {
    c.fail(span, `the array '${word.text}' needs a length`);
  }
}

/** Declares a variable or constant. For a local variable, it adds the declaration statement to `out`. */
export function declareVariable(
  c: Checker,
  declarator: Declarator,
  initializer: Initializer | undefined,
  out: Statement[],
): VariableSymbol | undefined {
  const { word, span, qualifiers: q } = declarator;
  const isLocal = c.scopes.depth > 0;
  const added = isLocal ? undefined : c.extensions?.spaceOf(c, q, declarator.type);
  const space = isLocal ? 'function' : (added ?? globalSpace(c, q, declarator.type));
  if (word.isBuiltin && !initializer) return void redeclareBuiltin(c, declarator, space);
  if (isLocal) allowOnly(c, q, 'a local variable', groupsFor(declarator.type, OF_LOCALS));
  else if (!added) checkGlobal(c, declarator, space);

  const value = initializer && initialValue(c, declarator.type, initializer);
  const type = value?.type ?? declarator.type;
  checkType(c, declarator, type, space);
  if (value && holds(type, Holds.query)) c.fail(value.span, 'a ray query cannot be copied');
  if (value && type.kind === 'array') {
    c.require(V120, value.span, 'an initializer for an array');
    if (isUnsized(type)) c.fail(value.span, 'the length of this array is not known yet');
  }
  if (q.const) {
    if (!value) c.fail(span, `the constant '${word.text}' needs an initializer`);
    if (value.isConstant) {
      const precision = precisionOf(c, q, type, span);
      if (c.language.es && precision !== 'low') c.unit.modes[precision ? 'mediumpConstants' : 'highpConstants'] = true;
      return void declareConstant(c, declarator, value);
    }
    if (!isLocal || !c.has(PACK_420))
      c.error(value.span, `the initializer of '${word.text}' must be a constant expression`);
  }

  const earlier = c.scopes.findInnermost(word);
  if (earlier?.kind === 'variable' && earlier.space === space && resize(c, earlier, type, span)) {
    if (value && isLocal) out.push(initialization(earlier, value));
    else if (value) initializeGlobal(c, earlier, value);
    return earlier;
  }
  if (!isLocal) {
    const variable = declareGlobal(c, declarator, type, space);
    if (value) initializeGlobal(c, variable, value);
    return variable;
  }
  const variable = new VariableSymbol(word.text, type, space, span);
  variable.flags = flagsOf(c, q, type, precisionOf(c, q, type, span));
  variable.memory = q.memory;
  if (q.const) variable.readOnlyAs = 'a constant';
  c.declare(declarator, variable);
  out.push({ kind: 'declare', span, variable, value });
  return variable;
}
