/** The state that the commands of one test share, and the form of a command. */

import type { Handle } from '../cpu/texture.js';
import type { Device } from './backend.js';
import { initialAttributes, setInitialState } from './fixed-function.js';
import { parseNumber } from './literals.js';
import type { Requirements } from './requirements.js';
import type { SpirvState } from './spirv/state.js';
import { Failure } from './verdict.js';
import type { VertexData } from './vertex-data.js';

export class Session {
  clearColor: readonly number[] = [0, 0, 0, 0];
  tolerance: readonly number[] = [0.01, 0.01, 0.01, 0.01];
  /** The element of an array of blocks that the `uniform` command sets. */
  blockIndex = 0;
  clipMask = 0;
  readonly currentAttributes = initialAttributes();
  readonly textures = new Map<number, Handle>();
  /** The unit that `texparameter` changes: the one that was last given a texture. */
  activeUnit = 0;

  constructor(
    readonly device: Device,
    readonly requirements: Requirements,
    readonly vertexData: VertexData,
    readonly spirv?: SpirvState,
  ) {
    setInitialState(device);
  }
}

/** A command's arguments. `words` holds the pattern's groups, and `numbers` parses them from an index on. */
export interface Arguments {
  readonly words: readonly string[];
  numbers(from?: number): number[];
}

export interface Command {
  readonly pattern: RegExp;
  readonly run: (session: Session, args: Arguments) => unknown;
}

/**
 * In `syntax`, `#` stands for a number, and `#4` for four of them. Commands are matched with their brackets and
 * commas turned into spaces.
 */
export function command(syntax: string, run: Command['run']): Command {
  const numbers = (_: string, count: string): string => new Array(Number(count || 1)).fill('([-+.\\d]\\S*)').join(' ');
  return { pattern: new RegExp(`^${syntax.replace(/#(\d?)/g, numbers)}$`), run };
}

export function matchCommand({ pattern }: Command, text: string): Arguments | undefined {
  const words = pattern.exec(text)?.slice(1);
  return words && { words, numbers: (from = 0) => words.slice(from).filter(Boolean).map(parseNumber) };
}

/** Checks that the numbers are valid counts of vertices, instances, workgroups or bytes. */
export function counts(numbers: number[]): number[] {
  if (numbers.every((n) => Number.isInteger(n) && n >= 0 && n <= 2 ** 20)) return numbers;
  throw new Failure('its counts must be whole numbers from 0 to 2^20');
}
