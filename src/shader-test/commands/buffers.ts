/** Commands that make, fill and probe storage buffers and atomic counters. */

import { numericTypeNamed } from '../../interface/type-names.js';
import { type ScalarType, U32 } from '../../ir/types.js';
import { asNumber, readScalar, writeScalar } from '../../ir/values.js';
import type { BufferKind } from '../backend.js';
import { parseScalar } from '../literals.js';
import { RELATION, RELATIONS } from '../requirements.js';
import { type Command, command, type Session } from '../session.js';
import { Failure } from '../verdict.js';

const LARGEST_BUFFER = 2 ** 28;

/** The address and type of a scalar in a buffer. */
interface BufferAddress {
  readonly kind: BufferKind;
  readonly binding: number;
  readonly offset: number;
  readonly type: ScalarType;
}

const integer = (text: string): number => asNumber(parseScalar(text, U32));

function counter(binding: string, index: string): BufferAddress {
  return { kind: 'counter', binding: integer(binding), offset: 4 * integer(index), type: U32 };
}

function storage(binding: string, typeName: string, offset: string): BufferAddress {
  const type = numericTypeNamed(typeName);
  if (type?.kind !== 'scalar') throw new Failure(`'${typeName}' is not a scalar type`);
  return { kind: 'storage', binding: integer(binding), offset: integer(offset), type };
}

function create({ device }: Session, kind: BufferKind, binding: string, size: number): void {
  if (size > LARGEST_BUFFER) throw new Failure(`a buffer may have at most ${LARGEST_BUFFER} bytes`);
  device.setBuffer(kind, integer(binding), new Uint8Array(size));
}

async function contents({ device }: Session, { kind, binding, offset, type }: BufferAddress): Promise<DataView> {
  const bytes = await device.readBuffer(kind, binding);
  if (offset + type.bits / 8 > bytes.length)
    throw new Failure(`the buffer at binding ${binding} has ${bytes.length} bytes`);
  return new DataView(bytes.buffer, bytes.byteOffset, bytes.length);
}

async function write(session: Session, address: BufferAddress, text: string): Promise<void> {
  const view = await contents(session, address);
  writeScalar(view, address.offset, address.type, parseScalar(text, address.type));
  session.device.setBuffer(
    address.kind,
    address.binding,
    new Uint8Array(view.buffer, view.byteOffset, view.byteLength),
  );
}

async function probe(session: Session, address: BufferAddress, relation: string, text: string): Promise<void> {
  const actual = readScalar(await contents(session, address), address.offset, address.type) as number;
  const expected = parseScalar(text, address.type) as number;
  if (RELATIONS.get(relation)?.(actual, expected)) return;
  throw new Failure(`at byte ${address.offset}\n  expected: ${relation} ${expected}\n  actual:   ${actual}`);
}

export const BUFFER_COMMANDS: readonly Command[] = [
  command('ssbo #2', (session, { words: [binding, size] }) => create(session, 'storage', binding, integer(size))),
  command('ssbo # subdata (\\w+) #2', (session, { words: [binding, type, offset, value] }) =>
    write(session, storage(binding, type, offset), value),
  ),
  command(`probe ssbo (\\w+) #2 ${RELATION} #`, (session, { words: [type, binding, offset, relation, value] }) =>
    probe(session, storage(binding, type, offset), relation, value),
  ),
  command('atomic counter(?:s| buffer #) #', (session, { words: [binding = '0', count] }) =>
    create(session, 'counter', binding, 4 * integer(count)),
  ),
  command('atomic counter #3', (session, { words: [binding, index, value] }) =>
    write(session, counter(binding, index), value),
  ),
  command(`probe atomic counter # ${RELATION} #`, (session, { words: [index, relation, value] }) =>
    probe(session, counter('0', index), relation, value),
  ),
  // Unlike the others, this one takes an offset in bytes.
  command(`probe atomic counter buffer #2 ${RELATION} #`, (session, { words: [binding, offset, relation, value] }) =>
    probe(session, { ...counter(binding, '0'), offset: integer(offset) }, relation, value),
  ),
];
