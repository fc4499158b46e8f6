/** WebAssembly's binary format: numbers, the instructions that this back end uses, and the sections of a module. */

export enum ValueType {
  i32 = 0x7f,
  v128 = 0x7b,
}

/** Instructions of one byte. */
export enum Core {
  unreachable = 0x00,
  block = 0x02,
  loop = 0x03,
  end = 0x0b,
  br = 0x0c,
  brIf = 0x0d,
  brTable = 0x0e,
  call = 0x10,
  select = 0x1b,
  localGet = 0x20,
  localSet = 0x21,
  globalGet = 0x23,
  globalSet = 0x24,
  load = 0x28,
  i64Load = 0x29,
  store = 0x36,
  const = 0x41,
  i64Const = 0x42,
  eqz = 0x45,
  eq = 0x46,
  ne = 0x47,
  ltS = 0x48,
  ltU = 0x49,
  leS = 0x4c,
  leU = 0x4d,
  i64LtS = 0x53,
  ctz = 0x68,
  add = 0x6a,
  sub = 0x6b,
  mul = 0x6c,
  divS = 0x6d,
  divU = 0x6e,
  and = 0x71,
  or = 0x72,
  xor = 0x73,
  shl = 0x74,
  shrS = 0x75,
  shrU = 0x76,
  i64Sub = 0x7d,
}

/** Instructions on a `v128`. Those with no type in their name take it as four `i32`. */
export enum Simd {
  load = 0,
  loadSplat = 9,
  store = 11,
  const = 12,
  shuffle = 13,
  swizzle = 14,
  splat = 17,
  extractLane = 27,
  replaceLane = 28,
  eq = 55,
  ne = 56,
  ltS = 57,
  ltU = 58,
  leS = 61,
  leU = 62,
  f32Eq = 65,
  f32Ne = 66,
  f32Lt = 67,
  f32Le = 69,
  not = 77,
  and = 78,
  andNot = 79,
  or = 80,
  xor = 81,
  bitselect = 82,
  loadLane = 86,
  load64Lane = 87,
  storeLane = 90,
  store64Lane = 91,
  loadZero = 92,
  load64Zero = 93,
  f32Ceil = 103,
  f32Floor = 104,
  f32Trunc = 105,
  f32Nearest = 106,
  i8Sub = 113,
  i16ShrU = 141,
  abs = 160,
  bitmask = 164,
  shl = 171,
  shrS = 172,
  shrU = 173,
  add = 174,
  sub = 177,
  mul = 181,
  minS = 182,
  minU = 183,
  maxS = 184,
  maxU = 185,
  i16Dot = 186,
  i64ShrU = 205,
  extmulLowS = 220,
  extmulHighS = 221,
  extmulLowU = 222,
  extmulHighU = 223,
  f32Sqrt = 227,
  f32Add = 228,
  f32Sub = 229,
  f32Mul = 230,
  f32Div = 231,
  f32Pmin = 234,
  f32Pmax = 235,
  truncS = 248,
  truncU = 249,
  convertS = 250,
  convertU = 251,
}

/** Atomic instructions on an `i32`. */
export enum Atomic {
  load = 0x10,
  add = 0x1e,
  and = 0x2c,
  or = 0x33,
  xor = 0x3a,
  exchange = 0x41,
  compareExchange = 0x48,
}

export const MEMORY_FILL = [0xfc, 0x0b, 0];
export const FENCE = [0xfe, 0x03, 0];
/** Reads the module's one global: the steps that are left. */
export const FUEL = [Core.globalGet, 0];
export const NO_RESULTS = 0x40;

/** The most pages of 64 KiB. With 2 GiB, every address is a positive `i32`. */
export const MOST_PAGES = 2 ** 15;

export function unsigned(n: number, into: number[] = []): number[] {
  let rest = n;
  for (; rest > 127; rest >>>= 7) into.push((rest & 127) | 128);
  into.push(rest);
  return into;
}

/** Appends a safe integer in signed LEB128, as `unsigned` does in unsigned LEB128. */
export function signed(n: number, into: number[] = []): number[] {
  let rest = n;
  for (; rest < -64 || rest > 63; rest = Math.floor(rest / 128)) into.push((rest & 127) | 128);
  into.push(rest & 127);
  return into;
}

export const simd = (code: Simd): number[] => (code < 128 ? [0xfd, code] : [0xfd, code, 1]);
export const i32 = (n: number): number[] => signed(n | 0, [Core.const]);
export const i64 = (n: number): number[] => signed(n, [Core.i64Const]);

/** Memory instructions all say that they are aligned to a word. */
export const scalarAt = (op: Core, offset: number): number[] => unsigned(offset, [op, 2]);
export const vectorAt = (op: Simd, offset: number): number[] => unsigned(offset, [0xfd, op, 2]);
export const atomicAt = (op: Atomic, offset: number): number[] => unsigned(offset, [0xfe, op, 2]);

/** Every function takes this many `i32` parameters, and returns nothing. */
export const PARAMETERS = 3;

type Bytes = readonly number[];

const sized = (bytes: Bytes): Bytes => unsigned(bytes.length).concat(bytes);
const named = (text: string): Bytes => sized(Array.from(text, (letter) => letter.charCodeAt(0)));
const lengthOf = (pieces: readonly Bytes[]): number => pieces.reduce((sum, { length }) => sum + length, 0);

/** Encodes a section as a list of pieces, so that code is copied only once. */
function section(id: number, pieces: readonly Bytes[], count = pieces.length): Bytes[] {
  const contents = [unsigned(count), ...pieces];
  return [unsigned(lengthOf(contents), [id]), ...contents];
}

/**
 * A module that imports `host.memory` and, as function 0, `host.print`. It has one global, an `i64`. `bodies` are the
 * functions from 1 on.
 */
export function encodeModule(bodies: readonly Bytes[], exports: Record<string, number>, shared: boolean): Uint8Array {
  const signature = [0x60, ...sized(new Array(PARAMETERS).fill(ValueType.i32)), 0];
  const memory = [...named('host'), ...named('memory'), 2, shared ? 3 : 1, 1, ...unsigned(MOST_PAGES)];
  const print = [...named('host'), ...named('print'), 0, 0];
  const signatures = bodies.map(() => [0]);
  const exported = Object.entries(exports).map(([name, index]) => [...named(name), 0, ...unsigned(index)]);
  const code = bodies.flatMap((body) => [unsigned(body.length), body]);
  const pieces = [
    [0, 0x61, 0x73, 0x6d, 1, 0, 0, 0],
    ...section(1, [signature]),
    ...section(2, [memory, print]),
    ...section(3, signatures),
    ...section(6, [[0x7e, 1, ...i64(0), Core.end]]),
    ...section(7, exported),
    ...section(10, code, bodies.length),
  ];
  const bytes = new Uint8Array(lengthOf(pieces));
  let end = 0;
  for (const piece of pieces) {
    bytes.set(piece, end);
    end += piece.length;
  }
  return bytes;
}
