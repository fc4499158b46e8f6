/** The checks that need the whole shader to have been parsed. */
import type { Diagnostics } from '../../../source/diagnostics.js';
import type { Span } from '../../../source/files.js';
import { Kind, type VariableSymbol } from '../tree/tree.js';
import type { Checker } from './checker.js';
import { formulaOf, workgroupAxes } from './specialization.js';

/** Maps the second output of dual-source blending to the first output that it pairs with. */
const firstSource = (name: string): string => name.replace(/^gl_Secondary(\w+)EXT$/, 'gl_$1');

/** A fragment shader may write only one of `gl_FragColor`, `gl_FragData` and its own outputs. */
export function checkColorOutputs(globals: readonly VariableSymbol[], diagnostics: Diagnostics): void {
  const written = globals.filter(
    ({ space, written, global }) => space === 'output' && written && !global?.decorations.builtin,
  );
  const legacy = written.find(({ name }) => name.startsWith('gl_'));
  const other = legacy && written.find(({ name }) => firstSource(name) !== firstSource(legacy.name));
  if (other) diagnostics.error(other.span, `a shader cannot write both '${legacy.name}' and '${other.name}'`);
}

export function finishUnit(c: Checker, invariantAll: Span | undefined, start: Span): void {
  const { globals, modes } = c.unit;
  if (c.language.usesVulkanModel) modes.vulkanMemoryModel = true;
  if (c.has('fragment')) checkColorOutputs(globals, c.program.diagnostics);
  if (invariantAll !== undefined && c.has('120 es100')) {
    if (c.has('fragment&es300')) c.error(invariantAll, "a fragment shader cannot say 'invariant(all)'");
    for (const variable of globals) {
      if (variable.space !== 'output' || !variable.global || c.has('fragment')) continue;
      variable.global.decorations.invariant = true;
    }
  }
  if (c.localSize.size) {
    modes.workgroupSize = workgroupAxes(c, start).map((axis) =>
      axis.kind === Kind.constant ? Number(axis.detail) : formulaOf(c, axis),
    );
  }
}
