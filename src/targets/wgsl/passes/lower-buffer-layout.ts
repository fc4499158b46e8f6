/**
 * Gives each buffer a type that WGSL lays out as the source does, and makes atomics of the numbers that atomic
 * operations touch, in workgroup memory too. Loads and stores convert, so every byte stays where it was.
 *
 *   uniform Blur { mat2 turn; bool on; };        struct Blur { turn: array<Padded_vec2, 2>, on: u32 }
 *   … = turn;  if (on) …                    =>   … = mat2x2f(turn[0].value, turn[1].value);  if (on != 0) …
 *
 * Only atomic accesses are sure to see what other workgroups write, so coherent memory that the shader both writes and
 * reads becomes atomic throughout. Where no type fits, or where several blocks share a binding, the buffer becomes an
 * array of words.
 */

import { variableUses } from '../../../analysis/variable-uses.js';
import { bindingKey } from '../../../interface/resources.js';
import { Builder } from '../../../ir/builder.js';
import { getOrInsert, mustGet } from '../../../ir/collections.js';
import { type Layout, layoutOf } from '../../../ir/layout.js';
import type { Module } from '../../../ir/module.js';
import type { Inst, Variable } from '../../../ir/nodes.js';
import { Op } from '../../../ir/op.js';
import { F16 } from '../../../ir/types.js';
import { redirectAccesses, type VirtualPointer } from '../../../lower/buffers/virtual-pointers.js';
import { WordBuffer, wordsType } from '../../../lower/buffers/word-buffer.js';
import { inlineRequired, takingPointersInto } from '../../../lower/inline-required.js';
import { retype } from '../../../lower/resources/retype.js';
import type { Pass, Reporter } from '../../../pass/pass.js';
import { isWatched } from '../check-coherence.js';
import { type AtomicPaths, isTransposed, StoredTypes } from './stored-types.js';
import { typedPlace } from './typed-places.js';

interface PathTree extends Map<number, PathTree> {}

const EVERY_PATH: AtomicPaths = { get: () => EVERY_PATH };

function atomicPaths(atomics: readonly Inst[]): AtomicPaths {
  const root: PathTree = new Map();
  const mark = (pointer: Inst): PathTree => {
    if (pointer.op !== Op.access) return root;
    const [base, index] = pointer.args;
    const paths = mark(base);
    const key = base.pointee.kind === 'struct' ? index.number : 0;
    return getOrInsert(paths, key, () => new Map());
  };
  for (const { args } of atomics) mark(args[0]);
  return root;
}

const isLaidOut = ({ space, decorations }: Variable): boolean =>
  decorations.layout !== undefined || space === 'workgroup';

const layoutIn = ({ type, decorations }: Variable): Layout => decorations.layout ?? layoutOf(type, 'std430');

export interface LayoutOptions {
  /** The layouts are WGSL's already, so only the variables that atomic operations touch need another type. */
  readonly atomicsOnly?: boolean;
}

export function lowerBufferLayout(module: Module, { atomicsOnly }: LayoutOptions, report: Reporter): boolean {
  const { variables } = module;
  if (!variables.some(isLaidOut)) return false;
  // A buffer always changes, since it is removed or gets WGSL's layout. Workgroup memory may stay as it is.
  const changes = variables.some(
    (variable) => variable.decorations.layout || (isLaidOut(variable) && variable.initializer),
  );
  const uses = variableUses(module);
  const buffers = new Map<string | Variable, Variable[]>();
  // Unused variables are removed: one that kept its old layout could give a struct a second layout.
  module.variables = variables.filter((variable) => {
    if (!isLaidOut(variable) || (atomicsOnly && !uses.get(variable)?.atomics.length)) return true;
    // Reflection has taken the default values of uniforms, which are for the application to upload.
    variable.initializer = null;
    if (!uses.has(variable)) return false;
    const key = variable.decorations.binding === undefined ? variable : bindingKey(variable.decorations);
    const views = getOrInsert(buffers, key, () => []);
    views.push(variable);
    return views.length === 1;
  });

  const b = new Builder(module);
  const types = new StoredTypes();
  const places = new Map<Inst, VirtualPointer>();
  for (const views of buffers.values()) {
    const { type, space, pointer, decorations } = views[0];
    const { atomics } = mustGet(uses, views[0]);
    const isAllAtomic = !atomicsOnly && isWatched(module, views, uses);
    if (space === 'workgroup' && atomics.length === 0 && !isAllAtomic) continue;
    const hasAtomics = !decorations.readonly && atomics.length > 0;
    const paths = isAllAtomic ? EVERY_PATH : hasAtomics ? atomicPaths(atomics) : undefined;
    // A 16-bit float is atomic only as half of a word.
    const mayKeepType = views.length === 1 && !(isAllAtomic && type.scalars & F16.scalars);
    const stored = mayKeepType && types.ofVariable(type, layoutIn(views[0]), space, paths);
    if (!stored) {
      viewAsWords(b, views, isAllAtomic || views.some((view) => uses.get(view)?.atomics.length), places);
      continue;
    }
    retype(pointer, space, stored.type);
    if (decorations.layout) decorations.layout = stored.layout;
    if (stored.type !== type || isTransposed(stored) || atomics.length > 0)
      places.set(pointer, typedPlace(b, pointer, type, stored));
  }
  if (places.size > 0) redirectAccesses(b, places, report);
  return changes || places.size > 0 || module.variables.length < variables.length;
}

/** Turns the first of the blocks that share a binding into an array of words, and redirects them all to it. */
function viewAsWords(
  b: Builder,
  views: readonly Variable[],
  hasAtomics: boolean,
  places: Map<Inst, VirtualPointer>,
): void {
  const [{ pointer, space, decorations }] = views;
  const buffer = new WordBuffer(b, () => pointer);
  const layouts = views.map(layoutIn);
  for (const [i, view] of views.entries()) places.set(view.pointer, buffer.pointer(view.type, layouts[i]));
  const written = space === 'uniform' ? [] : views.filter((view) => !view.decorations.readonly);
  const writesFloat16 = written.some(({ type }) => type.scalars & F16.scalars);
  const words = wordsType(
    space,
    Math.max(...layouts.map(({ size }) => size)),
    written.length > 0 && (hasAtomics || writesFloat16),
  );
  retype(pointer, space, words);
  decorations.layout &&= layoutOf(words, 'std430');
  if (space === 'storage') decorations.readonly = written.length === 0;
}

export const LOWER_BUFFER_LAYOUT: Pass<LayoutOptions> = {
  name: 'lower-buffer-layout',
  needs: ['bindings', 'noLooseUniforms'],
  requires: inlineRequired(takingPointersInto('uniform', 'storage', 'workgroup')),
  run: lowerBufferLayout,
};
