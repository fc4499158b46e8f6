/** Which scalar types a target has. */
import { hasScalar, isAggregate, partCount, partType, type ScalarType, type Type } from '../../ir/types.js';
import type { Span } from '../../source/files.js';
import type { Capabilities } from '../../target/capabilities.js';
import type { Context } from '../../target/context.js';
import { SCALAR_NEEDS } from '../../target/needs.js';
import { glslTypeName } from '../../target/type-names.js';

/** A scalar in the type that the target can neither compute with nor store, if there is one. */
export function lackingScalar(type: Type, capabilities: Capabilities): ScalarType | undefined {
  if (hasScalar(type)) {
    const { name, bits } = type.scalar;
    const capability = SCALAR_NEEDS[name];
    const canStore = bits < 32 && capabilities[bits === 8 ? 'storage8' : 'storage16'];
    return capability && !capabilities[capability] && !canStore ? type.scalar : undefined;
  }
  const parts = type.kind === 'struct' ? partCount(type) : Number(isAggregate(type));
  for (let i = 0; i < parts; i++) {
    const lacking = lackingScalar(partType(type, i), capabilities);
    if (lacking) return lacking;
  }
  return type.kind === 'pointer' ? lackingScalar(type.pointee, capabilities) : undefined;
}

export function reportLackingType(type: Type, span: Span, { capabilities, diagnostics, targetName }: Context): void {
  const scalar = lackingScalar(type, capabilities) as ScalarType;
  const [family, instead] = scalar.class === 'float' ? ['floats', 'float'] : ['integers', scalar.class];
  diagnostics.error(
    span,
    `${targetName} has no ${scalar.bits}-bit ${family}, such as '${glslTypeName(scalar)}'`,
    `use '${instead}', or a target with the capability '${SCALAR_NEEDS[scalar.name]}'`,
  );
}
