/** Checks that imports in src/ run one way, as docs/internals/architecture.md lays out. Biome checks for cycles. */
import { readdirSync, readFileSync } from 'node:fs';
import { posix } from 'node:path';

const IR = ['source', 'ir', 'interface'];
const CORE = [...IR, 'analysis', 'pass', 'features'];

/** The code that every target may use, and what each part of it may import besides itself. None of it knows a target. */
const SHARED: Record<string, readonly string[]> = {
  source: [],
  ir: ['source'],
  interface: ['source', 'ir'],
  analysis: ['source', 'ir'],
  pass: [...IR, 'analysis'],
  features: CORE,
  spirv: CORE,
  wgsl: [],
  opt: CORE,
  lower: [...CORE, 'opt'],
  link: CORE,
  reflect: [...IR, 'analysis'],
  'front/shared': IR,
  'front/glsl': [...IR, 'features', 'front/shared'],
  'front/wgsl': [...IR, 'wgsl', 'front/shared'],
  'front/spirv': [...IR, 'spirv', 'front/shared'],
};

/** `targets` is the files directly in that folder, and `targets/text` what the text targets have in common. */
const FOR_TARGETS = [...CORE, 'spirv', 'wgsl', 'opt', 'lower', 'link', 'reflect', 'targets', 'targets/text'];

/** The parts that may import any of the compiler, and what else they may. `top` is the files directly in src/. */
const USERS: Record<string, readonly string[]> = {
  driver: [],
  top: ['driver'],
  library: ['driver'],
  cpu: ['driver'],
  runtime: ['driver'],
  webgpu: ['driver', 'runtime'],
  babylon: ['driver'],
  translators: ['driver'],
  node: ['driver', 'top', 'cpu'],
  prove: ['driver', 'cpu'],
  plugin: ['driver', 'top', 'node'],
  'shader-test': ['driver', 'top', 'cpu', 'webgpu'],
  cli: ['driver', 'top', 'library', 'node', 'cpu', 'prove', 'shader-test'],
};

const partOf = (path: string): string => /^(?:front\/|targets\/)?[^/]+(?=\/)/.exec(path)?.[0] ?? 'top';
const isUnderTargets = (part: string): boolean => /^targets(\/|$)/.test(part);

/** Any new folder under `targets` is a target, and is held to the same rule. */
function mayImport(part: string, other: string): boolean {
  if (isUnderTargets(part)) return FOR_TARGETS.includes(other);
  if (part in SHARED) return SHARED[part].includes(other);
  return other in SHARED || isUnderTargets(other) || USERS[part].includes(other);
}

/** What is wrong with `path`, relative to src/, importing `specifier`; undefined if nothing is. */
export function importFault(path: string, specifier: string): string | undefined {
  const part = partOf(path);
  if (!(part in SHARED || part in USERS || isUnderTargets(part))) return `${part} has no place in the layers`;
  if (specifier.startsWith('node:')) {
    return ['cli', 'plugin', 'node'].includes(part) || /(^|\/)node-[^/]*$/.test(path)
      ? undefined
      : 'only cli/, plugin/, node/ and files named node-* may use Node';
  }
  if (!specifier.startsWith('.')) return undefined;
  const other = partOf(posix.join(posix.dirname(path), specifier));
  return other === part || mayImport(part, other) ? undefined : `${part} must not import ${other}`;
}

export function importFaults(root: string): string[] {
  const paths = readdirSync(root, { recursive: true, encoding: 'utf8' }).map((path) => path.replaceAll('\\', '/'));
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
