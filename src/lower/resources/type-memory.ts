/**
 * Gives each buffer a type that WGSL lays out as the source does, and makes atomics of the integers that atomic
 * operations touch, in workgroup memory too. Loads and stores convert, so every byte stays where it was.
 *
 *   uniform Blur { mat2 turn; bool on; };        struct Blur { turn: array<Padded_vec2, 2>, on: u32 }
 *   … = turn;  if (on) …                    =>   … = mat2x2f(turn[0].value, turn[1].value);  if (on != 0) …
 *
 * Where no type fits, or where several blocks share a binding, the buffer becomes an array of words.
 */
import { Builder } from '../../ir/builder.js';
import { type Layout, layoutOf } from '../../ir/layout.js';
import type { Module } from '../../ir/module.js';
import { constantIndex, type Inst, type Variable } from '../../ir/nodes.js';
import { Op } from '../../ir/op.js';
import { isAtomic } from '../../ir/opcodes/table.js';
import { containsType, F16 } from '../../ir/types.js';
import type { Context } from '../../target/context.js';
import { bindingKey } from '../../target/resources.js';
import { type Place, redirect } from './places.js';
import { inlineTaking, pointsInto, retype } from './retype.js';
import { type AtomicPaths, isTransposed, StoredTypes } from './stored-types.js';
import { typedPlace } from './typed-places.js';
import { type Uses, variableUses } from './variable-uses.js';
import { WordBuffer, wordsType } from './word-places.js';

const atomicsIn = ({ reads }: Uses): Inst[] => reads.filter(({ op }) => isAtomic(op));

function atomicPaths(atomics: readonly Inst[]): AtomicPaths | undefined {
  if (atomics.length === 0) return undefined;
  const root: AtomicPaths = new Map();
  const mark = (pointer: Inst): AtomicPaths => {
    if (pointer.op !== Op.access) return root;
    const [base, index] = pointer.args;
    const paths = mark(base);
    const key = base.pointee.kind === 'struct' ? (constantIndex(index) as number) : 0;
    if (!paths.has(key)) paths.set(key, new Map());
    return paths.get(key) as AtomicPaths;
  };
  for (const { args } of atomics) mark(args[0]);
  return root;
}

export function typeMemory(module: Module, context: Context): void {
  const variables = module.variables.filter(({ space, decorations }) => decorations.layout || space === 'workgroup');
  if (variables.length === 0) return;
  inlineTaking(module, context, pointsInto('uniform', 'storage', 'workgroup'));
  const uses = variableUses(module);
  const buffers = new Map<string | Variable, Variable[]>();
  // Left in, a variable that keeps its layout could give a struct a second one.
  const dropped = new Set<Variable>();
  for (const variable of variables) {
    // Reflection has taken the default values of uniforms, which are for the application to upload.
    variable.initializer = null;
    const key = variable.decorations.binding === undefined ? variable : bindingKey(variable.decorations);
    if (uses.has(variable)) buffers.set(key, [...(buffers.get(key) ?? []), variable]);
    else dropped.add(variable);
  }

  const b = new Builder(module);
  const types = new StoredTypes();
  const places = new Map<Inst, Place>();
  for (const views of buffers.values()) {
    const [variable] = views;
    const { type, space, pointer, decorations } = variable;
    const atomics = views.flatMap((view) => atomicsIn(uses.get(view) as Uses));
    if (space === 'workgroup' && atomics.length === 0) continue;
    const paths = decorations.readonly ? undefined : atomicPaths(atomics);
    const layout = decorations.layout ?? layoutOf(type, 'std430');
    const stored = views.length === 1 ? types.ofVariable(type, layout, space, paths) : undefined;
    if (!stored) {
      viewAsWords(b, views, atomics.length > 0, places);
      for (const view of views.slice(1)) dropped.add(view);
    } else {
      retype(pointer, space, stored.type);
      if (decorations.layout) decorations.layout = stored.layout;
      const changed = stored.type !== type || isTransposed(stored) || atomics.length > 0;
      if (changed) places.set(pointer, typedPlace(b, pointer, type, stored));
    }
  }
  if (places.size > 0) redirect(b, places, context);
  module.variables = module.variables.filter((variable) => !dropped.has(variable));
}

/** The first of the views becomes the array of words. */
function viewAsWords(b: Builder, views: readonly Variable[], hasAtomics: boolean, places: Map<Inst, Place>): void {
  const [{ pointer, space, decorations }] = views;
  const buffer = new WordBuffer(b, () => pointer);
  const layouts = views.map((view) => view.decorations.layout as Layout);
  for (const [i, view] of views.entries()) places.set(view.pointer, buffer.place(view.type, layouts[i]));
  const written = space === 'storage' ? views.filter((view) => !view.decorations.readonly) : [];
  const writesHalves = written.some(({ type }) => containsType(type, (part) => part === F16));
  const words = wordsType(
    space,
    Math.max(...layouts.map(({ size }) => size)),
    written.length > 0 && (hasAtomics || writesHalves),
  );
  retype(pointer, space, words);
  decorations.layout = layoutOf(words, 'std430');
  if (space === 'storage') decorations.readonly = written.length === 0;
}
