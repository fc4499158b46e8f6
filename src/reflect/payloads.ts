/** Describes what a ray tracing, task or mesh shader shares with the rest of its pipeline, besides its bindings. */
import { interfaceName } from '../interface/resources.js';
import { typeNamerFor } from '../interface/type-names.js';
import { layoutOf } from '../ir/layout.js';
import type { Module } from '../ir/module.js';
import { asStruct } from '../ir/type-queries.js';
import { isHandedOver } from '../ir/types.js';
import { defined } from './json.js';
import { describeMembers } from './members.js';
import type { Payload, Reflection } from './reflection.js';

type MeshOutputs = NonNullable<Reflection['mesh']>;

export function reflectPayloads(module: Module): Partial<Reflection> {
  const nameOf = typeNamerFor(module);
  const fields: Partial<Reflection> = {};
  if (module.stage === 'mesh') {
    const { outputPrimitive, outputVertices: maxVertices = 0, outputPrimitives: maxPrimitives = 0 } = module.modes;
    fields.mesh = { primitive: outputPrimitive as MeshOutputs['primitive'], maxVertices, maxPrimitives };
  }
  const payloads: Payload[] = [];
  for (const variable of module.variables) {
    const { name, space, type, decorations } = variable;
    if (space === 'shaderRecord') {
      const members = describeMembers(asStruct(type), variable.layout, nameOf, undefined);
      fields.shaderRecord = { name: interfaceName(variable), size: variable.layout.size, members };
    } else if (isHandedOver(space)) {
      const { size } = layoutOf(type, 'scalar');
      payloads.push(defined({ name, kind: space, type: nameOf(type), location: decorations.location, size }));
    }
  }
  if (payloads.length > 0) fields.payloads = payloads;
  return fields;
}
