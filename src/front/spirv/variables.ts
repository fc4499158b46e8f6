/** Declares global variables in the IR: names them, splits blocks of built-ins, and sees to their initializers. */

import { COUNTER_BLOCK, LOOSE_BLOCK } from '../../interface/resources.js';
import { isArrayed } from '../../interface/slots.js';
import { startOf } from '../../ir/cursor.js';
import { type Decorations, isRayStage } from '../../ir/interface.js';
import { Flag, type Inst, rootOf, type Variable } from '../../ir/nodes.js';
import { Op } from '../../ir/op.js';
import { asStruct } from '../../ir/type-queries.js';
import { arrayOf, type Space, type Type } from '../../ir/types.js';
import { isZeroValue } from '../../ir/values.js';
import { walkModule } from '../../ir/walk.js';
import { Decoration } from '../../spirv/enums.generated.js';
import { spirvName } from '../../spirv/grammar.js';
import { Unsupported } from './binary.js';
import { computedBuiltin, declareBuiltin } from './builtins.js';
import { Layouts } from './layouts.js';
import type { Reader, SpirvType } from './reader.js';
import { addVarying, claimName } from './types.js';
import {
  checkContents,
  type Declaration,
  declarationAt,
  decorationsOf,
  hasLayout,
  noDecorations,
} from './variable-rules.js';
import { checkDecorations, checkVarying } from './varying-rules.js';

/** A store that runs at the start of the entry point, if the variable is used. */
interface Initialization {
  readonly pointer: Inst;
  readonly value: (r: Reader) => Inst;
  readonly isBuiltin?: true;
}

/** Names a variable that has no debug name. The name depends only on its slot, so all stages agree on it. */
function nameBySlot(space: Space, { set = 0, binding, location, component, offset }: Decorations): string {
  if (space === 'counter') return `counter_${binding ?? 0}_${offset ?? 0}`;
  if (location !== undefined) return `${space}_${location}${component ? `_${component}` : ''}`;
  return binding === undefined ? `${space}_data` : `resource_${set}_${binding}`;
}

export class VariableReader {
  private readonly initializations: Initialization[] = [];
  private readonly layouts: Layouts;
  private readonly names = new Set<string>();
  private readonly blockNames = new Set<string>();
  private readonly outputSlots = new Set<number>();
  private readonly listed: ReadonlySet<number>;
  private readonly inInterface = new Set<Variable>();

  /** `listed` are the variables that the entry point names as its interface. */
  constructor(
    private readonly r: Reader,
    listed: readonly number[],
  ) {
    this.layouts = new Layouts(r);
    this.listed = new Set(listed);
  }

  read(): void {
    const { r } = this;
    const { binary, survey } = r;
    const declared = declarationAt(r);
    const { id, space, type, inner, annotations, ofInner, members } = declared;
    const decorations = decorationsOf(declared);
    if (space === 'input' || space === 'output') {
      // Another entry point's variable may not even make sense in this stage.
      if (!this.listed.has(id) && survey.entryPoints.length > 1)
        throw new Unsupported(`an ${space} that the entry point does not list`);
      checkDecorations(r, annotations, space);
      const builtin = annotations.get(Decoration.BuiltIn);
      if (builtin !== undefined || ofInner.member(0).has(Decoration.BuiltIn)) {
        if (builtin === undefined) this.splitBlock(declared, space, decorations);
        else r.define(id, this.initialized(this.builtin(builtin, space, type.ir, decorations)));
        return;
      }
      checkVarying(r, declared, decorations.patch === true);
      if (space === 'output') this.claimLocation(decorations);
      // Attributes and colours are not interpolated, whatever they say.
      if (r.module.stage === (space === 'input' ? 'vertex' : 'fragment') && decorations.interpolation !== 'flat')
        decorations.interpolation = decorations.sampling = undefined;
    } else if (decorations.component || decorations.index) {
      binary.invalid('only an input or an output can have a component or an index');
    }
    checkContents(r, declared);
    const debugName = survey.nameOf(id);
    const name = claimName(this.names, debugName || nameBySlot(space, decorations));
    if (members !== undefined && space !== 'private') {
      decorations.block = this.blockName(inner, debugName, name);
      // SPIR-V has no decoration for the blocks that a compiler has made, so compilers mark them by reserved names.
      if (space === 'uniform' && decorations.block === LOOSE_BLOCK) decorations.gathers = 'uniforms';
      if (space === 'storage' && decorations.block.startsWith(COUNTER_BLOCK)) decorations.gathers = 'atomic-counters';
      if (!debugName && survey.nameOf(inner.id)) decorations.anonymous = true;
    }
    if (hasLayout(declared)) decorations.layout = this.layouts.ofBlock(inner, space === 'uniform');
    const variable = r.module.addVariable(name, space, type.ir, decorations, binary.span);
    variable.pointer.flags = r.flagsOf(id);
    if (this.listed.has(id)) this.inInterface.add(variable);
    r.define(id, this.initialized(variable.pointer));
  }

  /** Emits the initializers and drops unused variables. It must be called after all functions are read. */
  finish(): void {
    const { r } = this;
    const { b, module } = r;
    r.scope.beginFunction(module.entry);
    b.moveTo(startOf(module.entry.body)).flags = Flag.none;
    for (const { pointer, value } of this.initializations) {
      if (pointer.space === 'output') pointer.variable.decorations.referenced = true;
      b.span = pointer.span;
      if (pointer.variable.decorations.referenced) b.store(pointer, b.cast(value(r), pointer.pointee));
    }
    if (isRayStage(module.stage)) this.recomputeMasks();
    this.dropUnused();
    const shared = module.variables.filter(({ space }) => space === 'workgroup');
    if (new Set(shared.map(({ decorations }) => !decorations.layout)).size > 1)
      r.binary.invalid('either all variables in workgroup memory are blocks, or none is');
  }

  /** The subgroup may change whenever a ray tracing shader runs another, so its masks are computed at each use. */
  private recomputeMasks(): void {
    const { r } = this;
    const computed = new Map(
      this.initializations.filter(({ isBuiltin }) => isBuiltin).map((one) => [one.pointer, one.value]),
    );
    walkModule(r.module, (inst) => {
      const root = inst.op === Op.load ? rootOf(inst.args[0]) : undefined;
      const value = root && computed.get(root);
      if (value) r.b.at(inst).store(root, r.b.cast(value(r), root.pointee));
    });
  }

  /** Keeps what the code uses, and what the pipeline around the entry point may still provide or expect. */
  private dropUnused(): void {
    const { module, survey } = this.r;
    module.variables = module.variables.filter((variable) => {
      const { space, decorations, initializer } = variable;
      if (decorations.referenced || this.inInterface.has(variable)) return true;
      if (space === 'output') return initializer !== null;
      return space !== 'input' && space !== 'private' && space !== 'workgroup' && survey.entryPoints.length === 1;
    });
  }

  /** Records an output's location. Old glslang gives an output that is only captured a location that is taken. */
  private claimLocation(decorations: Decorations): void {
    const { location, component = 0, feedback } = decorations;
    if (location === undefined) return;
    const slot = 4 * location + component;
    if (this.outputSlots.has(slot) && feedback?.offsets.some((offset) => offset !== null)) {
      const { diagnostics, span } = this.r.binary;
      diagnostics.warn(span, `two outputs have location ${location}, so the one for transform feedback is moved`);
      decorations.location = undefined;
    }
    this.outputSlots.add(slot);
  }

  /** Names a block after its type, as GLSL does. In HLSL many blocks share a type, so the variable names it. */
  private blockName(block: SpirvType, debugName: string, name: string): string {
    const { survey } = this.r;
    const typeName = survey.nameOf(block.id) && asStruct(block.ir).name;
    const byVariable = !typeName || (survey.isHlsl && debugName) || this.blockNames.has(typeName);
    return claimName(this.blockNames, byVariable ? name : typeName);
  }

  private builtin(number: number, space: 'input' | 'output', type: Type, decorations: Decorations): Inst {
    const { r } = this;
    const value = space === 'input' ? computedBuiltin(r, number) : undefined;
    if (!value) return declareBuiltin(r, number, space, type, decorations);
    const { pointer } = r.module.addVariable(`gl_${spirvName('BuiltIn', number)}`, 'private', type, {}, r.binary.span);
    this.initializations.push({ pointer, value, isBuiltin: true });
    return pointer;
  }

  private splitBlock(declared: Declaration, space: 'input' | 'output', { feedback, stream }: Decorations): void {
    const { r } = this;
    const { id, type, ofInner } = declared;
    const block = type.ir.kind === 'array' ? type.parts[0] : type;
    if (block.ir.kind !== 'struct' || type.unsized) r.binary.invalid('a block of built-ins has the wrong shape');
    const members = block.parts.map(({ ir }, i) => {
      const annotations = ofInner.member(i);
      const number = annotations.get(Decoration.BuiltIn) ?? r.binary.invalid('a block is only partly built in');
      const whole = type.ir.kind === 'array' ? arrayOf(ir, type.ir.length, type.ir.override) : ir;
      const offset = feedback?.offsets[i] ?? null;
      const decorations = noDecorations();
      for (let each = annotations.first; each; each = each.next) addVarying(decorations, each.kind, each.operand);
      decorations.stream = annotations.get(Decoration.Stream) ?? stream;
      if (feedback && offset !== null) decorations.feedback = { ...feedback, offsets: [offset] };
      try {
        checkDecorations(r, annotations, space);
        return this.builtin(number, space, whole, decorations);
      } catch (error) {
        if (error instanceof Unsupported) return error;
        throw error;
      }
    });
    if (r.binary.length > 4) throw new Unsupported('an initializer on a block of built-ins');
    r.defineBlock(id, { members });
  }

  private initialized(pointer: Inst): Inst {
    const { r } = this;
    if (r.binary.length <= 4) return pointer;
    const { space, variable } = pointer;
    const id = r.binary.word(4);
    const value = r.b.cast(r.valueOf(id), pointer.pointee);
    const isWritable = space === 'private' || space === 'output';
    const isZeroed = space === 'workgroup' && value.op === Op.constant && isZeroValue(value.value);
    if (!isWritable && !isZeroed && (space !== 'uniform' || variable.decorations.layout))
      r.binary.invalid(`a variable in the ${space} space cannot have this initializer`);
    // A built-in has an effect only if code writes it, so it gets a store, unless other invocations share it.
    const needsStore = variable.decorations.builtin && !isArrayed(r.module.stage, 'output');
    if (value.op === Op.constant && !needsStore) variable.initializer = value;
    else if (isWritable) this.initializations.push({ pointer, value: ({ scope }) => scope.reach(value) });
    else if (value.op !== Op.undef)
      throw new Unsupported(`a specialization constant as the default of '${variable.name}'`);
    return pointer;
  }
}
