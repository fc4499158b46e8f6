import type { Capabilities, Capability } from './capabilities.js';

/** Core WGSL. */
export const WGSL: Readonly<Capabilities> = {
  multiLevelExits: false,
  mergedValues: false,
  terminatingDiscard: false,
  unprovenUniformity: false,
  lenientConstants: false,

  flooredMod: false,
  floatClassTests: false,
  scalarGeometry: false,
  inverse: false,
  outerProduct: false,
  carry: false,
  mulHigh: false,
};

export const CAPABILITY_NAMES = Object.keys(WGSL) as Capability[];

/** The IR itself, of which nothing needs lowering. */
export const IR = Object.fromEntries(CAPABILITY_NAMES.map((name) => [name, true])) as unknown as Readonly<Capabilities>;
