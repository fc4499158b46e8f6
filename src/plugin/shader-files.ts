/** The files that one import reads: its shader, what that includes, and the vertex shader that it goes with. */
import { existsSync } from 'node:fs';
import { dirname, relative, resolve, sep } from 'node:path';
import { OptionError, type VertexShader } from '../driver/options.js';
import { named } from '../driver/sources.js';
import type { IncludeResolver } from '../front/glsl/language/options.js';
import type { Stage } from '../ir/interface.js';
import { entriesOf, FileError, isVertexShaderName, readShader, statOf } from '../node/files.js';
import { includeFrom, isPermitted, type Permission } from '../node/includes.js';
import { partnersAmong } from '../node/pairs.js';

/** WebGL projects often call their shaders `vertex.glsl` and `waterFragment.glsl`. */
const STAGE_WORDS: [ending: RegExp, stage: Stage][] = [
  [/vert(ex)?\.glsl$/i, 'vertex'],
  [/frag(ment)?\.glsl$/i, 'fragment'],
  [/compute\.glsl$/i, 'compute'],
];

function stageInWords(path: string): Stage | undefined {
  return STAGE_WORDS.find(([ending]) => ending.test(path))?.[1];
}

/** Names a file relative to the working folder, so that messages and source maps reveal no absolute paths. */
export function nameOf(path: string): string {
  return relative('', path).replaceAll(sep, '/');
}

/** A cache of folder listings, without which a build would list a folder once for each shader in it. */
const listings = new Map<string, { changed: number | undefined; partnerOf: ReturnType<typeof partnersAmong> }>();

function partnerBeside(fragment: string): string | undefined {
  const folder = dirname(fragment);
  const changed = statOf(folder)?.mtimeMs;
  let listing = listings.get(folder);
  if (!listing || listing.changed !== changed) {
    const paths = entriesOf(folder).flatMap(({ path, isFolder }) => (isFolder ? [] : [path]));
    const partnerOf = partnersAmong(
      paths.filter((path) => isVertexShaderName(path) || stageInWords(path) === 'vertex'),
    );
    listing = { changed, partnerOf };
    listings.set(folder, listing);
  }
  return listing.partnerOf(fragment);
}

export class ShaderFiles {
  /** The absolute path of each file that was looked for, and whether it was there. */
  readonly paths = new Map<string, boolean>();

  constructor(
    private readonly includePaths: readonly string[],
    private readonly mayRead: Permission | undefined,
  ) {}

  read(path: string, stage?: Stage): ReturnType<typeof readShader> {
    this.paths.set(resolve(path), existsSync(path));
    try {
      return readShader(nameOf(path), stage ?? stageInWords(path));
    } catch (error) {
      if (!(error instanceof OptionError)) throw error;
      throw new OptionError('its name does not say its stage: end it in .vert, .frag or .comp, or add ?stage=fragment');
    }
  }

  /** Creates an include resolver. Each compilation needs its own. */
  resolver(): IncludeResolver {
    const observe = (path: string, found: boolean): unknown => this.paths.set(resolve(path), found);
    return includeFrom(this.includePaths.map(nameOf), observe, this.mayRead);
  }

  /** Reads a paired vertex shader. Permission is checked here, since the bundler only checked the imported shader. */
  readVertexShader(path: string): VertexShader['source'] {
    if (this.mayRead && existsSync(path) && !isPermitted(path, this.mayRead))
      throw new FileError(nameOf(path), 'the development server does not allow it to be read');
    return named(this.read(path, 'vertex').source, nameOf(path));
  }

  /**
   * Finds the vertex shader beside a fragment shader that is imported alone. Returns undefined if it cannot be read,
   * which that shader's own import reports.
   */
  partnerOf(fragment: string): VertexShader | undefined {
    try {
      const path = partnerBeside(fragment);
      return path === undefined ? undefined : { source: this.readVertexShader(path), include: this.resolver() };
    } catch (error) {
      if (error instanceof FileError) return undefined;
      throw error;
    }
  }
}
