/** A program that is compiled for the CPU and loaded into an engine. `tepui/cpu` and the test runner both use it. */

import { legalizeStages } from '../driver/compile.js';
import { createContext } from '../driver/options.js';
import { readAny } from '../driver/read-any.js';
import type { FrontEndOptions, NamedSource } from '../driver/sources.js';
import { bindingKey } from '../interface/resources.js';
import { STAGES, type Stage } from '../ir/interface.js';
import type { Variable } from '../ir/nodes.js';
import { containsType } from '../ir/type-queries.js';
import type { Type } from '../ir/types.js';
import type { Value } from '../ir/values.js';
import type { Pass } from '../pass/pass.js';
import type { Binding, StageVariable } from '../reflect/reflection.js';
import type { Engine, EngineKind, EngineOptions, Executable, Resource } from './engine.js';
import { type PackedImages, packImages } from './pack-images.js';
import { type Attributes, inputReader, type Reader, recast } from './scalars.js';

export interface ProgramOptions extends FrontEndOptions {
  /** Applies GLSL's link-time rules even if there is only one stage. */
  link?: boolean;
  /** A pass that sees each stage as it was written, before the caller's own passes. */
  firstPass?: Pass<unknown>;
}

/** Returns the key of a binding point, which all bindings that alias one resource share. */
export const pointOf = ({ group, binding }: Binding): string => bindingKey({ set: group, binding });

export class Program<Loaded extends Executable = Executable> {
  readonly engine: Engine<Loaded>;
  /** The loaded stages, in pipeline order. */
  readonly executables: readonly Loaded[];
  /** The inputs of the first stage. */
  readonly inputs: readonly StageVariable[];
  /** The bindings of all stages, without duplicates. A binding is `used` if any stage uses it. */
  readonly bindings: readonly Binding[];
  /**
   * The source types of the first stage's variables that have scalars other than 32-bit ones, which lowering may
   * replace. The key is the address space and the name.
   */
  private readonly declared = new Map<string, Type>();
  private images: PackedImages | undefined;

  constructor(
    /** The shaders by stage. The stage is undefined for a SPIR-V module, which declares its own. */
    sources: ReadonlyMap<Stage | undefined, readonly NamedSource[]>,
    options: ProgramOptions,
    kind: EngineKind<Loaded>,
    engineOptions: EngineOptions = {},
  ) {
    const { firstPass, passes = [] } = options;
    const context = {
      ...createContext(options, kind.target),
      ...(firstPass && { passes: [{ name: firstPass.name, at: 'start' as const, descriptor: firstPass }, ...passes] }),
      program: options.link,
      keepLoops: true,
      keepsEntryPoints: true,
    };
    const stages = [...STAGES, undefined].flatMap((stage) => {
      const shaders = sources.get(stage);
      return shaders ? [[stage, shaders] as const] : [];
    });
    const { modules, reflections } = legalizeStages(
      stages,
      { ...options, runsAtOnce: true },
      readAny,
      context,
      ([first]) => {
        for (const { space, name, type } of first?.variables ?? []) {
          if (containsType(type, (part) => part.kind === 'scalar' && part.bits !== 32))
            this.declared.set(`${space} ${name}`, type);
        }
      },
    );

    const bindings = new Map<string, Binding>();
    for (const binding of reflections.flatMap((reflection) => reflection.bindings)) {
      const key = `${pointOf(binding)} ${binding.name}`;
      if (!bindings.get(key)?.used) bindings.set(key, binding);
    }
    this.bindings = [...bindings.values()];
    this.inputs = reflections[0].inputs;
    this.engine = kind.create(engineOptions, context);
    this.executables = modules.map((module) => this.engine.load(module));
  }

  /** The type that the author gave an input or output of the first stage. */
  declaredType({ space, name, type }: Variable): Type {
    return this.declared.get(`${space} ${name}`) ?? type;
  }

  /** Reads an input of the first stage, from attributes that have the author's types. */
  reader(input: Variable, attributes: Attributes): Reader<Value> {
    const declared = this.declaredType(input);
    const read = inputReader(input.name, declared, attributes);
    return (vertex, instance) => recast(read(vertex, instance), declared, input.type);
  }

  stage(stage: Stage): Executable | undefined {
    return this.executables.find(({ module }) => module.stage === stage);
  }

  /** Binds the resources. `resourceFor` is called once for each binding point, with all the declarations there. */
  bind(resourceFor: (sharing: readonly Binding[]) => Resource | undefined): void {
    const points = new Map<string, Binding[]>();
    for (const binding of this.bindings)
      points.set(pointOf(binding), [...(points.get(pointOf(binding)) ?? []), binding]);
    const resources = new Map([...points].map(([point, sharing]) => [point, resourceFor(sharing)]));
    const modules = this.executables.map(({ module }) => module);
    this.images = packImages(modules, ({ decorations }) => resources.get(bindingKey(decorations)));
    for (const executable of this.executables) executable.bind(this.images.resources);
  }

  /** Runs `work` with the current bindings, and then copies storage images back to the caller's arrays. */
  run<T>(work: () => T): T {
    try {
      return this.engine.run(work);
    } finally {
      this.images?.unpack();
    }
  }
}
