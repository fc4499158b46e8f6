/** Describes a data race as an error. */
import type { Inst } from '../../ir/nodes.js';
import type { Diagnostic } from '../../source/diagnostics.js';
import { type Location, SourceFiles, type Span } from '../../source/files.js';
import { pathOf, spellPath } from '../interpreter/describe.js';
import type { Group } from '../interpreter/group.js';
import { Channel, Distance } from './ordering.js';
import { AccessKind } from './shadow.js';

/** `inst` has just made an access in `lane`, which races with `earlier`. */
export interface Race {
  readonly inst: Inst;
  readonly kind: AccessKind;
  readonly channel: Channel;
  readonly lane: number;
  readonly earlier: { readonly kind: AccessKind; readonly span: Span; readonly invocation: string };
  readonly distance: Distance;
  /** Whether there was a barrier between the two, which then did not order this kind of memory. */
  readonly hasWaited: boolean;
}

/** By `AccessKind`. */
const VERBS = ['writes', 'reads', 'atomically writes', 'atomically reads'];

/** By `Channel`, what orders the memory within a workgroup. */
const GLSL_BARRIERS = [
  'barrier()',
  'memoryBarrierBuffer() and then barrier()',
  'memoryBarrierImage() and then barrier()',
];
const WGSL_BARRIERS = ['workgroupBarrier()', 'storageBarrier()', 'textureBarrier()'];

function hintFor({ inst, kind, channel, earlier, distance, hasWaited }: Race, isWgsl: boolean): string {
  if (kind === AccessKind.write && earlier.span === inst.span && (distance === Distance.dispatch || !hasWaited))
    return 'let one invocation write each place, or use an atomic';
  if (distance === Distance.dispatch) return 'no barrier orders two workgroups: use atomics, or another dispatch';
  const barrier = (isWgsl ? WGSL_BARRIERS : GLSL_BARRIERS)[channel];
  if (!hasWaited) return `put ${barrier} between the two`;
  return `the barrier between the two does not order ${Channel[channel]} memory: use ${barrier}`;
}

function placeOf({ file, line, wordOffset }: Location, here: Location): string {
  if (line === 0) return `at word ${wordOffset}`;
  return `on line ${line}${file === here.file ? '' : ` of ${file}`}`;
}

export function describeRace(group: Group, race: Race): Diagnostic {
  const { inst, kind, lane, earlier } = race;
  const { sources = new SourceFiles() } = group.options;
  const [here, there] = [sources.locate(inst.span), sources.locate(earlier.span)];
  const name = spellPath(pathOf(inst), (index) => group.register(index)[lane]);
  const first = `${earlier.invocation} ${VERBS[earlier.kind]} it`;
  const second = `${group.batch?.describe(lane)} ${VERBS[kind]} it`;
  return {
    severity: 'error',
    message: `a data race${name && ` on '${name}'`}: ${second} here, and ${first} ${placeOf(there, here)}`,
    ...here,
    hint: hintFor(race, group.module.rules.followsWebGpu === true),
    ...(earlier.span !== inst.span && { notes: [{ ...there, message: `${first} here` }] }),
  };
}
