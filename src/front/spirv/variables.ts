/** Reads global variables: their space, their name, and what is said of their binding and layout. */
import { startOf } from '../../ir/cursor.js';
import type { Decorations } from '../../ir/interface.js';
import { Flag, type Inst, type Variable } from '../../ir/nodes.js';
import { Op } from '../../ir/op.js';
import { arrayOf, BOOL, containsType, type Space, type StructType, type Type, U32 } from '../../ir/types.js';
import { Decoration, StorageClass } from '../../spirv/enums.generated.js';
import { spirvName } from '../../spirv/grammar.js';
import { Unsupported, unsupported } from './binary.js';
import { computedBuiltin, declareBuiltin } from './builtins.js';
import { Layouts } from './layouts.js';
import type { Reader, SpirvType } from './reader.js';
import type { Annotations } from './survey.js';
import { claimName, varyingOf } from './types.js';

const SPACES: Partial<Record<StorageClass, Space>> = {
  [StorageClass.UniformConstant]: 'uniform',
  [StorageClass.Input]: 'input',
  [StorageClass.Uniform]: 'uniform',
  [StorageClass.Output]: 'output',
  [StorageClass.Workgroup]: 'workgroup',
  [StorageClass.Private]: 'private',
  [StorageClass.PushConstant]: 'push',
  [StorageClass.AtomicCounter]: 'counter',
  [StorageClass.StorageBuffer]: 'storage',
};

const BUFFERS: readonly StorageClass[] = [StorageClass.Uniform, StorageClass.PushConstant, StorageClass.StorageBuffer];

const NUMBERS = [
  [Decoration.DescriptorSet, 'set'],
  [Decoration.Binding, 'binding'],
  [Decoration.Index, 'index'],
  [Decoration.InputAttachmentIndex, 'attachment'],
] as const;

/** Far more locations than any device has, yet few enough to list. */
const MAX_VARYING_SIZE = 1 << 16;

/** What the entry point must do first, if the variable is used. */
interface Initialization {
  readonly pointer: Inst;
  readonly value: (r: Reader) => Inst;
}

export function unlegalized(): Unsupported {
  return new Unsupported('a variable that holds an image or sampler', 'run spirv-opt --legalize-hlsl on the module');
}

/** A block, within any arrays of it. */
function innermost(type: SpirvType): SpirvType {
  return type.ir.kind === 'array' ? innermost(type.parts[0]) : type;
}

function decorationsOf(annotations: Annotations, block: Annotations, memberCount: number): Decorations {
  const decorations: Decorations = varyingOf(annotations);
  const members = Array.from({ length: memberCount }, (_, i) => i);
  const onAll = (kind: Decoration): boolean =>
    annotations.has(kind) || (memberCount > 0 && members.every((i) => block.has(kind, i)));
  const onAny = (kind: Decoration): boolean => annotations.has(kind) || members.some((i) => block.has(kind, i));
  for (const [kind, key] of NUMBERS) if (annotations.has(kind)) decorations[key] = annotations.get(kind);
  if (onAll(Decoration.NonWritable)) decorations.readonly = true;
  if (onAll(Decoration.NonReadable)) decorations.writeonly = true;
  if (onAll(Decoration.Patch)) decorations.patch = true;
  if (onAny(Decoration.Coherent) || onAny(Decoration.Volatile)) decorations.coherent = true;
  if (onAny(Decoration.Volatile)) decorations.volatile = true;
  if (annotations.has(Decoration.RelaxedPrecision)) decorations.precision = 'medium';
  return decorations;
}

function feedbackOf(annotations: Annotations, block: Annotations, memberCount: number): Decorations['feedback'] {
  const ofMembers = Array.from({ length: memberCount }, (_, i) => block.get(Decoration.Offset, i) ?? null);
  return {
    buffer: annotations.get(Decoration.XfbBuffer) ?? 0,
    stride: annotations.get(Decoration.XfbStride) ?? 0,
    offsets: memberCount > 0 ? ofMembers : [annotations.get(Decoration.Offset) ?? null],
  };
}

/** For a variable with no debug name. The stages of a program give one resource the same. */
function nameByPlace(space: Space, { set = 0, binding, location, component, offset }: Decorations): string {
  if (space === 'counter') return `counter_${binding ?? 0}_${offset ?? 0}`;
  if (location !== undefined) return `${space}_${location}${component ? `_${component}` : ''}`;
  return binding === undefined ? `${space}_data` : `resource_${set}_${binding}`;
}

export class VariableReader {
  private readonly initializations: Initialization[] = [];
  private readonly layouts: Layouts;
  private readonly names = new Set<string>();
  private readonly blockNames = new Set<string>();
  private readonly outputPlaces = new Set<string>();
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
    const [id, storageClass] = [binary.word(2), binary.word(3)];
    const pointer = r.typeAt(1);
    if (pointer.storageClass !== storageClass || storageClass === StorageClass.Function)
      binary.invalid('a global variable has the wrong storage class');
    const [type] = pointer.parts;
    const inner = innermost(type);
    const [annotations, ofBlock] = [survey.annotationsOf(id), survey.annotationsOf(inner.id)];
    const space =
      ofBlock.has(Decoration.BufferBlock) && storageClass === StorageClass.Uniform
        ? 'storage'
        : SPACES[storageClass as StorageClass];
    if (!space) throw unsupported('StorageClass', storageClass, 'storage class');
    const isBlock =
      inner.ir.kind === 'struct' && (ofBlock.has(Decoration.Block) || ofBlock.has(Decoration.BufferBlock));
    const decorations = decorationsOf(annotations, ofBlock, isBlock ? inner.parts.length : 0);

    if (space === 'input' || space === 'output') {
      // Another entry point's variable may not even make sense in this stage.
      if (!this.listed.has(id) && survey.entryPoints.length > 1)
        throw new Unsupported(`an ${space} that the entry point does not list`);
      const builtin = annotations.get(Decoration.BuiltIn);
      if (builtin !== undefined || ofBlock.has(Decoration.BuiltIn, 0)) {
        if (builtin === undefined) this.splitBlock(id, type, space, ofBlock);
        else r.define(id, this.initialized(this.builtin(builtin, space, type.ir, decorations)));
        return;
      }
      this.checkVarying(type, annotations, decorations);
      if (annotations.has(Decoration.XfbBuffer))
        decorations.feedback = feedbackOf(annotations, ofBlock, isBlock ? inner.parts.length : 0);
      if (space === 'output') this.claimLocation(decorations);
    }
    this.checkContents(type, storageClass, isBlock);
    if (space === 'counter') decorations.offset = annotations.get(Decoration.Offset);
    const debugName = survey.nameOf(id);
    const name = claimName(this.names, debugName || nameByPlace(space, decorations));
    if (isBlock && space !== 'private') {
      decorations.block = this.blockName(inner, debugName, name);
      if (!debugName && survey.nameOf(inner.id)) decorations.anonymous = true;
    }
    if (BUFFERS.includes(storageClass)) decorations.layout = this.layouts.ofBlock(inner, space === 'uniform');
    const variable = r.module.addVariable(name, space, type.ir, decorations, binary.span);
    variable.pointer.flags = r.flagsOf(id);
    if (this.listed.has(id)) this.inInterface.add(variable);
    r.define(id, this.initialized(variable.pointer));
  }

  /** To be called once all code is read. */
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
    this.dropUnused();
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

  private checkContents(type: SpirvType, storageClass: StorageClass, isBlock: boolean): void {
    const { binary } = this.r;
    const fail = (fault: string): never =>
      binary.invalid(`a variable of the storage class ${spirvName('StorageClass', storageClass)} ${fault}`);
    const isResource = storageClass === StorageClass.UniformConstant;
    if (BUFFERS.includes(storageClass)) {
      if (!isBlock) fail('must be a block');
      if (storageClass === StorageClass.PushConstant && type.ir.kind === 'array') fail('cannot be an array');
      const isWritable = storageClass === StorageClass.StorageBuffer || !this.isUniformBlock(innermost(type));
      if (innermost(type).unsized && !isWritable) fail('cannot hold an array of unknown length');
    } else if (type.opaque && !isResource) throw unlegalized();
    else if (type.unsized && !(type.opaque && !type.parts[0].unsized && type.ir.kind === 'array'))
      fail('cannot hold an array of unknown length');
    else if (isBlock && storageClass === StorageClass.Workgroup)
      throw new Unsupported('workgroup memory with a layout');
    else if (isBlock && isResource) fail('cannot be a block');
    else if (storageClass === StorageClass.AtomicCounter && innermost(type).ir !== U32) fail('must be of u32');
  }

  private isUniformBlock({ id }: SpirvType): boolean {
    return !this.r.survey.annotationsOf(id).has(Decoration.BufferBlock);
  }

  private checkVarying(type: SpirvType, annotations: Annotations, { component = 0 }: Decorations): void {
    const { binary } = this.r;
    if (annotations.has(Decoration.PerVertexKHR))
      throw unsupported('Decoration', Decoration.PerVertexKHR, 'decoration');
    if (type.size > MAX_VARYING_SIZE) binary.fail(`an input or output may hold at most ${MAX_VARYING_SIZE} scalars`);
    if (containsType(type.ir, (part) => part === BOOL)) binary.invalid('an input or output cannot hold a bool');
    if (component > 3) binary.invalid(`a location has no component ${component}`);
  }

  /** Old glslang put an output that is only meant to be captured at a location that another has. */
  private claimLocation(decorations: Decorations): void {
    const { location, component = 0, feedback } = decorations;
    const place = `${location} ${component}`;
    if (location !== undefined && this.outputPlaces.has(place) && feedback?.offsets.some((offset) => offset !== null)) {
      const { diagnostics, span } = this.r.binary;
      diagnostics.warn(span, `two outputs have location ${location}, so the one for transform feedback is moved`);
      decorations.location = undefined;
    }
    this.outputPlaces.add(place);
  }

  /** GLSL's blocks go by the name of their type. In HLSL many share a type, and it is the variable that is known. */
  private blockName(block: SpirvType, debugName: string, name: string): string {
    const { survey } = this.r;
    const typeName = survey.nameOf(block.id) && (block.ir as StructType).name;
    const byVariable = !typeName || (survey.isHlsl && debugName) || this.blockNames.has(typeName);
    return claimName(this.blockNames, byVariable ? name : typeName);
  }

  private builtin(number: number, space: 'input' | 'output', type: Type, decorations: Decorations): Inst {
    const { r } = this;
    const value = space === 'input' ? computedBuiltin(number) : undefined;
    if (!value) {
      const pointer = declareBuiltin(r, number, space, type, decorations);
      if (decorations.invariant) pointer.flags = Flag.precise;
      return pointer;
    }
    const { pointer } = r.module.addVariable(`gl_${spirvName('BuiltIn', number)}`, 'private', type, {}, r.binary.span);
    this.initializations.push({ pointer, value });
    return pointer;
  }

  private splitBlock(id: number, type: SpirvType, space: 'input' | 'output', annotations: Annotations): void {
    const { r } = this;
    const block = type.ir.kind === 'array' ? type.parts[0] : type;
    if (block.ir.kind !== 'struct' || type.unsized) r.binary.invalid('a block of built-ins has the wrong shape');
    const members = block.parts.map(({ ir }, i) => {
      const number = annotations.get(Decoration.BuiltIn, i) ?? r.binary.invalid('a block is only partly built in');
      const whole = type.ir.kind === 'array' ? arrayOf(ir, type.ir.length, type.ir.override) : ir;
      try {
        return this.builtin(number, space, whole, varyingOf(annotations, i));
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
    if (!isWritable && space !== 'workgroup' && (space !== 'uniform' || variable.decorations.layout))
      r.binary.invalid(`a variable in the ${space} space cannot have an initializer`);
    if (value.op === Op.constant) variable.initializer = value;
    else if (isWritable) this.initializations.push({ pointer, value: ({ scope }) => scope.reach(value) });
    else if (value.op !== Op.undef)
      throw new Unsupported(`a specialization constant as the default of '${variable.name}'`);
    return pointer;
  }
}
