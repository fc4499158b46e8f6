/** The sources and options that the GLSL front end takes. */

import type { ApiChoice } from '../../../ir/conventions.js';
import type { Stage } from '../../../ir/interface.js';
import type { Zeroing } from '../../shared/unset-variables.js';
import type { ExtensionTarget } from './extension-needs.js';
import type { AddedExtensions } from './extensions.js';
import type { LexedTexts } from './lexed-texts.js';

export interface GlslSource {
  name: string;
  text: string;
}

/** Finds an included file, or gives undefined. `from` is the name of the including file. */
export type IncludeResolver = (
  path: string,
  from: string,
  kind: 'quoted' | 'system',
) => string | GlslSource | undefined;

export type Dialect = 'vulkan' | 'opengl' | 'es';

export interface GlslOptions {
  stage: Stage;
  /** The dialect whose rules are enforced. By default, both Vulkan and OpenGL constructs are accepted. */
  dialect?: Dialect;
  /** Only the extensions that this target supports have their macros defined. By default, all do. */
  target?: ExtensionTarget;
  /** The extensions in `vulkan/`. Without them, a shader that uses one is refused. */
  extensions?: AddedExtensions;
  /** The API to assume, unless the source has stronger evidence of the other. This enforces no rules. */
  apiChoice?: ApiChoice;
  defines?: Record<string, string | number | boolean>;
  include?: IncludeResolver;
  /** Compilations that are given the same map lex the text that they have in common only once. */
  lexedTexts?: LexedTexts;
  /** Values for specialization constants, by id or name. Such a constant becomes a plain one. */
  specialization?: Record<string, number | bigint | boolean>;
  /** The version of sources that have no `#version`, such as `120` or `300 es`. */
  defaultVersion?: string;
  /** Which uninitialized variables start at zero. In GLSL ES all do, as WebGL promises, unless this is `none`. */
  zeroing?: Zeroing;
  /** Each local of the source gets a variable, and no other variable has a name. A trace shows the stores to them. */
  keepsLocals?: boolean;
  /** The target computes everything at full precision, so the IR need not track the precision of operands. */
  fullPrecision?: boolean;
  /** The `gl_Max…` constants that are left to the device, unless the shader needs their values to be compiled. */
  openLimits?: readonly string[];
  /** The functions to build and export, whether or not `main` reaches them. `main` may then be missing. */
  exports?: 'all' | readonly string[];
}

/** Thrown by a resolver that finds a file but may not read it. It becomes an error at the `#include`. */
export class IncludeRefusal extends Error {
  constructor(
    message: string,
    readonly hint: string,
  ) {
    super(message);
  }
}
