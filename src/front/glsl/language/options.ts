import type { ApiChoice } from '../../../ir/conventions.js';
import type { Stage } from '../../../ir/interface.js';
import type { Zeroing } from '../../shared/unset-variables.js';
import type { ExtensionTarget } from './extension-needs.js';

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
  /** Whose rules to enforce. Left out, the forms of Vulkan and of OpenGL both pass. */
  dialect?: Dialect;
  /** Only the extensions that this target can honour have their macros defined. Left out, all do. */
  target?: ExtensionTarget;
  /** The API that the source is taken to be for, unless it shows better evidence of the other. It enforces no rules. */
  apiChoice?: ApiChoice;
  defines?: Record<string, string | number | boolean>;
  include?: IncludeResolver;
  /** Values for specialization constants, by id or name. Such a constant becomes a plain one. */
  specialization?: Record<string, number | bigint | boolean>;
  /** For sources with no `#version`, such as `120` or `300 es`. */
  defaultVersion?: string;
  /** Which unset variables are zero. For an ES shader that is all of them, as WebGL promises, unless this is `none`. */
  zeroing?: Zeroing;
  /** All arithmetic will be done in full, so the IR need not show which precision each operand has. */
  fullPrecision?: boolean;
  /** The `gl_Max…` constants that are left to the device, unless the shader needs their values to be compiled. */
  openLimits?: readonly string[];
  /** Build every function that is defined, reached or not, and let `main` be missing. */
  allFunctions?: boolean;
}

/** A resolver throws this for a file that it has found but may not give. It becomes an error at the `#include`. */
export class IncludeRefusal extends Error {
  constructor(
    message: string,
    readonly hint: string,
  ) {
    super(message);
  }
}
