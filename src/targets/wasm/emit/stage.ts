/** What a kind of shader adds around the code of its entry point. */
import type { Variable } from '../../../ir/nodes.js';
import type { Label } from './code.js';
import type { Value } from './places.js';
import type { Word } from './word.js';

export interface Stage {
  /** The address of the words that the host sets for each job. */
  readonly settings: number;
  /** By how much the third parameter, the place of a quad, grows from one quad to the next. */
  readonly stride: number;
  /** How many frames a thread needs at one time, if the code pauses at barriers and if it does not. */
  frames(pauses: boolean): number;
  /** Whether one scalar of an input differs between lanes; with no `component`, whether any does. */
  varies(input: Variable, component?: number): boolean;
  /** The words of an input that is computed where it is used, or its place. It is undefined for one in the frame. */
  input(input: Variable): Value | undefined;
  /** Runs `body` for each quad of one call of the entry point, which then must not pause. */
  eachQuad(body: () => void, refuel: () => void): void;
  /** Starts a quad, and gives the lanes that run. A jump to `quit` gives the quad up. */
  start(quit: Label): Word;
  finish?(): void;
  /** Two numbers that tell the host which quad this is. */
  quadId(): [Word, Word];
  /** Writes `run(thread, first, end)`, which does the items of a job from `first` up to, but without, `end`. */
  drive(driver: Driver): void;
  readonly fragments?: Fragments;
}

export interface Driver {
  /** Where a thread's frames start, and the distance between them. */
  readonly firstFrame: number;
  readonly frameSize: number;
  readonly pauses: boolean;
  /** Whether the entry point loops over the quads of an item itself, by `eachQuad`. */
  readonly loops: boolean;
  /** Fills the budget of steps. */
  refuel(): void;
  /** Calls the entry point. The arguments are what `Emitter.parameter` then gives. */
  run(frame: Word, group: Word, place: Word): void;
}

/** What only fragments have. */
export interface Fragments {
  /** The lanes that are covered and not discarded. Only their effects count. */
  live(): Word;
  discard(lanes: Word): void;
  /** An input at an offset from the centre of the pixel. */
  interpolate(input: Variable, offset: Word[]): Word[];
}
