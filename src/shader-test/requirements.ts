/** The `[require]` section: which language a test is in, the size of its window, and whether it can run at all. */
import { extensionNames } from '../front/glsl/language/extensions.js';
import type { Backend } from './backend.js';
import type { Line } from './sections.js';
import { Failure, Unsupported } from './verdict.js';

export interface Requirements {
  es: boolean;
  /** The GLSL version, such as 130. */
  version: number;
  width: number;
  height: number;
}

const LARGEST_WINDOW = 8192;

/** The newest version of each language and API that the compiler knows, times 100. */
const NEWEST: Record<string, number> = { GLSL: 460, 'GLSL ES': 320, GL: 460, 'GL ES': 320 };

export const RELATIONS: ReadonlyMap<string, (a: number | bigint, b: number | bigint) => boolean> = new Map([
  ['==', (a, b) => a <= b && a >= b],
  ['!=', (a, b) => !(a <= b && a >= b)],
  ['<', (a, b) => a < b],
  ['<=', (a, b) => a <= b],
  ['>', (a, b) => a > b],
  ['>=', (a, b) => a >= b],
]);

export const RELATION = '(==|!=|<=?|>=?)';

const VERSION = new RegExp(`^(GL|GLSL)( ES| CORE| COMPAT)? ?${RELATION} ?(\\d+\\.\\d+)`);
const LIMIT = new RegExp(`^(?:INT )?(GL_MAX_\\w+) ?${RELATION} ?(\\d+)`);

let extensions: Set<string> | undefined;

/** Skips the test unless the compiler has an extension. If `name` starts with `!`, it must lack the extension. */
export function requireExtension(name: string): void {
  extensions ??= new Set(extensionNames().map((known) => `gl_${known.toLowerCase()}`));
  const wanted = !name.startsWith('!');
  if (extensions.has(name.slice(wanted ? 0 : 1).toLowerCase()) === wanted) return;
  throw new Unsupported(wanted ? `the extension ${name}` : `a compiler without ${name.slice(1)}`);
}

export function requireSpirv(backend: Backend): void {
  if (!backend.runsSpirv) throw new Unsupported('a backend that runs SPIR-V');
}

/** Reads the requirements, and throws `Unsupported` if one is not met. Unknown lines are ignored, as in piglit. */
export function readRequirements(lines: readonly Line[], backend: Backend): Requirements {
  const found: Requirements = { es: false, version: 0, width: 250, height: 250 };
  for (const { text, number } of lines) {
    const version = VERSION.exec(text);
    const limit = LIMIT.exec(text);
    const size = /^SIZE (\d+) (\d+)/.exec(text);
    if (version) {
      const [, api, profile, relation, digits] = version;
      const wanted = Math.round(Number(digits) * 100);
      if (!RELATIONS.get(relation)?.(NEWEST[profile === ' ES' ? `${api} ES` : api], wanted))
        throw new Unsupported(text);
      found.es ||= profile === ' ES';
      if (api === 'GLSL') found.version = wanted;
    } else if (limit) {
      if (!RELATIONS.get(limit[2])?.(backend.limit(limit[1]), Number(limit[3]))) throw new Unsupported(text);
    } else if (size) {
      [found.width, found.height] = [Number(size[1]), Number(size[2])];
      if ([found.width, found.height].some((side) => side < 1 || side > LARGEST_WINDOW)) {
        throw new Failure(`line ${number}: each side of the window must be from 1 to ${LARGEST_WINDOW}`);
      }
    } else if (/^GL_ARB_(gl_spirv|spirv_extensions)$/.test(text)) requireSpirv(backend);
    else if (/^!?GL_\w+$/.test(text)) requireExtension(text);
    else if (/^(SSO ENABLED|DEPTHBUFFER)/.test(text)) throw new Unsupported(text);
  }
  found.version ||= found.es ? 100 : 110;
  return found;
}
