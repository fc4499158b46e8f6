/**
 * The interface of an entry point that takes its inputs as parameters and returns its outputs, as one in WGSL does.
 * `signature-to-globals` turns it into input and output variables, for the targets that have those.
 */
import type { Builtin, Modes } from './interface.js';
import type { Func, Inst, Variable } from './nodes.js';
import { asStruct } from './type-queries.js';
import type { Override, Type, Varying } from './types.js';

/** The attributes of one input or output, as the author wrote them. They must be plain JSON. */
export interface Port extends Pick<Varying, 'location' | 'interpolation' | 'invariant'> {
  /** A built-in has WGSL's type here, so indices are unsigned and the sample mask is no array. */
  readonly builtin?: Builtin;
  /** The index of a fragment output in dual-source blending. */
  readonly index?: number;
  /** On the depth of a fragment, what the shader promises of it. `Modes.depth` has the same for the entry point. */
  readonly depth?: Modes['depth'];
  /** `first` and `either` say which vertex a flat varying may come from. */
  readonly sampling?: Varying['sampling'] | 'center' | 'first' | 'either';
}

/** A parameter or result is one input or output, or else a struct with a port for each member. */
export type Ports = Port | readonly Port[];

export interface EntrySignature {
  readonly parameters: readonly Ports[];
  readonly result?: Ports;
}

/**
 * What the source of an entry point and of its callees mentions, even in code that never runs. WebGPU derives a
 * pipeline's layout from this, so it holds whatever the optimizer removes.
 */
export interface StaticUse {
  /** The resources and the push constants. */
  readonly variables: readonly Variable[];
  readonly overrides: readonly Override[];
  /** The textures and samplers that a lookup uses together. */
  readonly samplings: readonly (readonly [texture: Variable, sampler: Variable])[];
}

/** An input or output, with the name and type of the parameter or member that holds it. */
export interface NamedPort {
  readonly name: string;
  readonly type: Type;
  readonly port: Port;
}

export function isPortList(ports: Ports): ports is readonly Port[] {
  return Array.isArray(ports);
}

/** Lists the inputs or outputs in one parameter or result. */
export function namedPorts({ name, type }: Pick<Inst, 'name' | 'type'>, ports: Ports): NamedPort[] {
  if (!isPortList(ports)) return [{ name, type, port: ports }];
  return asStruct(type).members.map((member, i) => ({ name: member.name, type: member.type, port: ports[i] }));
}

export function inputsOf({ params }: Func, { parameters }: EntrySignature): NamedPort[] {
  return params.flatMap((param, i) => namedPorts(param, parameters[i]));
}

/** A result that is no struct has no name in the source, and is called `output`. */
export function outputsOf({ returnType }: Func, { result }: EntrySignature): NamedPort[] {
  return result ? namedPorts({ name: 'output', type: returnType }, result) : [];
}
