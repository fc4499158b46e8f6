/** The names of types in the IR's text form and in internal errors. */
import type { AddressType, Override, StructType, Type } from './types.js';

/** Returns the name of a type. `named` supplies the names of structs, addresses and specialization constants. */
export function typeName(
  type: Type,
  named: (entity: StructType | AddressType | Override) => string = ({ name }) => name,
): string {
  switch (type.kind) {
    case 'void':
      return 'void';
    case 'scalar':
    case 'opaque':
      return type.name;
    case 'vector':
      return `vec${type.length}<${type.scalar.name}>`;
    case 'matrix':
      return `mat${type.length}x${type.column.length}<${type.scalar.name}>`;
    case 'cooperativeMatrix': {
      const shape = type.shape.map((one) => (typeof one === 'number' ? one : `@${named(one)}`));
      return `coopmat<${type.element.name}, ${shape.join(', ')}>`;
    }
    case 'array':
      return `array<${typeName(type.element, named)}, ${type.override ? `@${named(type.override)}` : type.length}>`;
    case 'struct':
    case 'address':
      return named(type);
    case 'pointer':
      return `ptr<${type.space}, ${typeName(type.pointee, named)}>`;
    case 'atomic':
      return `atomic<${type.scalar.name}>`;
    case 'sampler':
      return type.comparison ? 'sampler_comparison' : 'sampler';
    case 'image': {
      const traits = (['arrayed', 'multisampled', 'depth'] as const).filter((trait) => type[trait]);
      return `image<${[type.usage, type.dim, type.texel.name, ...traits, type.format].filter(Boolean).join(', ')}>`;
    }
  }
}
