/** Constants, and the building and indexing of values, whether they are held as words or in memory. */
import { getOrInsert } from '../../../ir/collections.js';
import { partLayout } from '../../../ir/layout.js';
import type { Inst } from '../../../ir/nodes.js';
import { Op } from '../../../ir/op.js';
import { partCount, partType } from '../../../ir/type-queries.js';
import type { Type } from '../../../ir/types.js';
import { asNumber, type Value as Constant, partsOf } from '../../../ir/values.js';
import { assign, load } from './memory.js';
import { inFrame, isLarge, Memory, partAt, refAt, tightLayout, type Value, wordCount } from './places.js';
import type { Emitter, Word } from './word.js';

/** Up to so many words, choosing among the parts of a value is quicker than a trip through memory. */
const FEW_WORDS = 16;

export function constantWords(emitter: Emitter, type: Type, value: Constant, words: Word[] = []): Word[] {
  if (type.kind !== 'scalar') {
    for (const [i, part] of partsOf(value).entries()) constantWords(emitter, partType(type, i), part, words);
  } else if (type.class === 'float') words.push(emitter.float(asNumber(value)));
  else words.push(emitter.int(type.class === 'bool' ? -Number(value) : asNumber(value)));
  return words;
}

function inTable(emitter: Emitter, type: Type, words: readonly Word[]): Value {
  return refAt(Memory.uniform, type, emitter.int(0), emitter.table(words.map(({ bits }) => bits as number)));
}

export function zeroOf(emitter: Emitter, type: Type): Value {
  if (!isLarge(type)) return new Array(wordCount(type)).fill(emitter.int(0));
  return refAt(Memory.uniform, type, emitter.int(0), emitter.statics.take(4 * wordCount(type)));
}

/** The value of a constant, an `undef` or a specialization constant. */
export function constantOf(emitter: Emitter, inst: Inst): Value {
  const { op, type } = inst;
  if (op === Op.undef) return zeroOf(emitter, type);
  const words = constantWords(emitter, type, op === Op.override ? inst.override.value : inst.value);
  return isLarge(type) ? inTable(emitter, type, words) : words;
}

/** A copy in the frame, which keeps its contents whatever becomes of the original. */
export function spill(emitter: Emitter, type: Type, value: Value): Exclude<Value, Word[]> {
  const copy = inFrame(emitter, type);
  assign(copy, value, emitter.int(-1));
  return copy;
}

export function construct(emitter: Emitter, type: Type, parts: readonly Value[]): Value {
  if (!isLarge(type)) return (parts as Word[][]).flat();
  const whole = inFrame(emitter, type);
  for (const [i, part] of parts.entries()) assign(partAt(whole, emitter.int(i)), part, emitter.int(-1));
  return whole;
}

const tables = new WeakMap<Word[], Value>();

export function extract(type: Type, whole: Value, index: Word): Value {
  const { emitter } = index;
  if (!Array.isArray(whole)) {
    const part = partAt(whole, index);
    return isLarge(part.type) ? part : load(part);
  }
  const last = partCount(type) - 1;
  const slice = (at: number): Word[] => {
    const { offset, layout } = partLayout(tightLayout(type), at);
    return whole.slice(offset / 4, (offset + layout.size) / 4);
  };
  if (index.bits !== undefined) return slice(Math.min(index.bits >>> 0, last));
  const tabulate = (): Value => inTable(emitter, type, whole);
  if (whole.every(({ bits }) => bits !== undefined)) return extract(type, getOrInsert(tables, whole, tabulate), index);
  if (whole.length > FEW_WORDS) return extract(type, spill(emitter, type, whole), index);
  let chosen = slice(last);
  for (let at = 0; at < last; at++) {
    const isWanted = index.eq(at);
    chosen = slice(at).map((word, i) => isWanted.pick(word, chosen[i]));
  }
  return chosen;
}
