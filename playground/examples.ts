import hash64 from '../examples/hash64.frag?raw';
import histogram from '../examples/histogram.comp?raw';
import lit from '../examples/lit.vert?raw';
import prefixSum from '../examples/prefix-sum.wgsl?raw';
import ripples from '../examples/ripples.wgsl?raw';
import water from '../examples/water.frag?raw';
import type { Stage } from '../src/index.js';
import julia from './examples/julia.frag?raw';
import rings from './examples/rings.frag?raw';
import tepui from './examples/tepui.frag?raw';

export const EXAMPLES: { title: string; stage: Stage; source: string }[] = [
  { title: 'Table mountains (Shadertoy)', stage: 'fragment', source: tepui },
  { title: 'Water (WebGL 2)', stage: 'fragment', source: water },
  { title: 'Ripples (WGSL)', stage: 'fragment', source: ripples },
  { title: 'Julia set (WebGL 1)', stage: 'fragment', source: julia },
  { title: 'Ray marching (Vulkan)', stage: 'fragment', source: rings },
  { title: '64-bit hash (OpenGL 4)', stage: 'fragment', source: hash64 },
  { title: 'Lighting (OpenGL 2, vertex)', stage: 'vertex', source: lit },
  { title: 'Prefix sum (WGSL, compute)', stage: 'compute', source: prefixSum },
  { title: 'Histogram (compute)', stage: 'compute', source: histogram },
];
