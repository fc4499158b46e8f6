/** Which scalar types a target has. */
import { isAggregate, partCount, partType, type ScalarType, type Type } from '../../ir/types.js';
import type { Span } from '../../source/files.js';
import type { Capabilities, Capability } from '../../target/capabilities.js';
import type { Context } from '../../target/context.js';
import { glslTypeName } from '../../target/type-names.js';

const NEEDS: Record<string, Capability | undefined> = {
  i8: 'int8',
  u8: 'int8',
  i16: 'int16',
  u16: 'int16',
  i64: 'int64',
  u64: 'int64',
  f64: 'float64',
};

/** A scalar in the type that the target lacks, if there is one. */
export function lackingScalar(type: Type, capabilities: Capabilities): ScalarType | undefined {
  if ('scalar' in type) {
    const capability = NEEDS[type.scalar.name];
    return capability && !capabilities[capability] ? type.scalar : undefined;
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
    `use '${instead}'`,
  );
}
