// Checks that imports in src/ run one way, as docs/architecture.md lays out. Biome checks for cycles between files.
import { readdirSync, readFileSync } from 'node:fs';
import { posix } from 'node:path';

const CORE = ['source', 'ir', 'interface', 'target', 'features', 'pass', 'targets'];
const PASSES = [...CORE, 'analysis', 'opt', 'lower', 'link', 'reflect'];
const COMPILER = [
  ...PASSES,
  'spirv',
  'front/shared',
  'front/glsl',
  'front/spirv',
  'targets/text',
  'targets/wgsl',
  'targets/glsl',
  'targets/spirv',
  'targets/wasm',
  'targets/interpreter',
  'targets/ir',
  'driver',
  'top',
];

/** What each part may import besides itself. `top` is the files directly in src/. */
const MAY_IMPORT = {
  source: [],
  ir: ['source'],
  interface: ['source', 'ir'],
  target: [...CORE, 'analysis', 'opt', 'link'],
  pass: ['source', 'ir', 'interface', 'analysis'],
  targets: [...CORE, 'opt'],
  features: [...CORE, 'analysis'],
  analysis: ['source', 'ir'],
  spirv: CORE,
  opt: [...CORE, 'analysis'],
  lower: [...CORE, 'analysis', 'opt', 'link'],
  link: [...CORE, 'lower'],
  reflect: CORE,
  'front/shared': CORE,
  'front/glsl': [...CORE, 'front/shared'],
  'front/spirv': [...CORE, 'spirv', 'front/shared'],
  'targets/text': [...CORE, 'analysis'],
  'targets/wgsl': [...PASSES, 'targets/text'],
  'targets/glsl': [...PASSES, 'targets/text'],
  'targets/spirv': [...PASSES, 'spirv'],
  'targets/wasm': PASSES,
  'targets/interpreter': PASSES,
  'targets/ir': PASSES,
  driver: COMPILER,
  top: COMPILER,
  cpu: COMPILER,
  webgpu: COMPILER,
  babylon: COMPILER,
  node: COMPILER,
  plugin: [...COMPILER, 'node'],
  'shader-test': [...COMPILER, 'cpu', 'webgpu'],
  cli: [...COMPILER, 'node', 'cpu', 'shader-test'],
};

const partOf = (path) => /^(?:front\/|targets\/)?[^/]+(?=\/)/.exec(path)?.[0] ?? 'top';

/** What is wrong with `path`, relative to src/, importing `specifier`; undefined if nothing is. */
export function importFault(path, specifier) {
  const part = partOf(path);
  if (!MAY_IMPORT[part]) return `${part} has no place in the layers`;
  if (specifier.startsWith('node:')) {
    return ['cli', 'plugin', 'node'].includes(part) || /(^|\/)node-[^/]*$/.test(path)
      ? undefined
      : 'only cli/, plugin/, node/ and files named node-* may use Node';
  }
  if (!specifier.startsWith('.')) return undefined;
  const other = partOf(posix.join(posix.dirname(path), specifier));
  return other === part || MAY_IMPORT[part].includes(other) ? undefined : `${part} must not import ${other}`;
}

export function importFaults(root) {
  const paths = readdirSync(root, { recursive: true }).map((path) => path.replaceAll('\\', '/'));
  return paths
    .filter((path) => path.endsWith('.ts'))
    .flatMap((path) => {
      const imports = readFileSync(`${root}/${path}`, 'utf8').matchAll(/(?:\bfrom |\bimport\(?\s*)'([^']+)'/g);
      return [...imports].flatMap(([, specifier]) => {
        const fault = importFault(path, specifier);
        return fault ? [`${path} imports ${specifier}: ${fault}`] : [];
      });
    });
}
