/** Names ids for a reader: by their debug names, and types, constants and built-ins by what they are. */
import { Spv } from '../enums.generated.js';
import type { Decoded, Operand } from './decode.js';

/** A type that is nested deeply goes by number, or its name would repeat those of all that it holds. */
const LONGEST_DERIVED_NAME = 64;

/** Suggests a name for an instruction's result from its operands, in which ids are already names. */
const DERIVED_NAMES: Partial<Record<Spv, (operands: string[]) => string>> = {
  [Spv.TypeVoid]: () => 'void',
  [Spv.TypeBool]: () => 'bool',
  [Spv.TypeInt]: ([bits, signed]) => `${signed === '1' ? 'int' : 'uint'}${bits === '32' ? '' : bits}`,
  [Spv.TypeFloat]: ([bits]) => `float${bits === '32' ? '' : bits}`,
  [Spv.TypeVector]: ([scalar, length]) => `v${length}${scalar}`,
  [Spv.TypeMatrix]: ([column, length]) => `mat${length}${column}`,
  [Spv.TypeArray]: ([element, length]) => `_arr_${element}_${length}`,
  [Spv.TypeRuntimeArray]: ([element]) => `_runtimearr_${element}`,
  [Spv.TypePointer]: ([storageClass, pointee]) => `_ptr_${storageClass}_${pointee}`,
  [Spv.ConstantTrue]: () => 'true',
  [Spv.ConstantFalse]: () => 'false',
  [Spv.Constant]: ([type, value]) => `${type}_${value.replace(/^-/, 'n')}`,
};

/** Returns the function that spells an operand. Every name is unique, and none starts with a digit as a number does. */
export function nameIds(instructions: readonly Decoded[]): (operand: Operand) => string {
  const names = new Map<Operand, string>();
  /** For each name that is taken, the last suffix that has been tried after it. */
  const suffixes = new Map<string, number>();
  const spell = (operand: Operand): string =>
    (typeof operand === 'string' ? operand : names.get(operand)) ?? `${operand}`;
  const offer = (id: Operand, text: string): void => {
    if (text === '' || names.has(id)) return;
    const stem = text.replace(/\W/g, '_').replace(/^\d/, '_$&');
    let name = stem;
    for (let suffix = (suffixes.get(stem) ?? 0) + 1; suffixes.has(name); suffix++) {
      suffixes.set(stem, suffix);
      name = `${stem}_${suffix}`;
    }
    suffixes.set(name, 0);
    names.set(id, name);
  };

  for (const { opcode, result, operands } of instructions) {
    if (opcode === Spv.Name) offer(operands[0], spell(operands[1]).slice(1, -1).replace(/\\(.)/g, '$1'));
    else if (opcode === Spv.Decorate && operands[1] === 'BuiltIn') offer(operands[0], `gl_${operands[2]}`);
    const derived = DERIVED_NAMES[opcode]?.(operands.map(spell));
    if (derived && derived.length <= LONGEST_DERIVED_NAME) offer(result, derived);
  }
  return (operand) => (typeof operand === 'string' ? operand : `%${spell(operand)}`);
}
