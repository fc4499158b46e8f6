/** The files that one import reads: its shader, what that includes, and the vertex shader that it goes with. */
import { existsSync } from 'node:fs';
import { dirname, relative, resolve, sep } from 'node:path';
import { type CompileOptions, OptionError, type VertexShader } from '../driver/options.js';
import { named } from '../driver/sources.js';
import type { GlslSource } from '../front/glsl/language/options.js';
import type { Stage } from '../ir/interface.js';
import { entriesOf, FileError, readSource, stampOf, statOf } from '../node/files.js';
import { FileCache, includeFrom, isPermitted, type Permission } from '../node/includes.js';
import { partnersAmong } from '../node/pairs.js';
import { type Prepared, prepareSource } from '../node/sources.js';
import { isVertexShaderName, stageImpliedBy } from '../node/stages.js';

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
    listing = { changed, partnerOf: partnersAmong(paths.filter(isVertexShaderName)) };
    listings.set(folder, listing);
  }
  return listing.partnerOf(fragment);
}

export class ShaderFiles {
  /** The absolute path of each file that was looked for, and whether it was there. */
  readonly paths = new Map<string, boolean>();

  private readonly cache = new FileCache();

  /** For each fact that the import depends on, a test of whether it still holds. */
  private readonly checks = new Map<string, () => boolean>();

  private readonly observe = (path: string, found: boolean): void => {
    const file = resolve(path);
    if (!this.paths.has(file)) this.dependOn(`file ${file}`, () => stampOf(file));
    this.paths.set(file, found);
  };

  constructor(
    private readonly includePaths: readonly string[],
    private readonly mayRead: Permission | undefined,
  ) {}

  /** Returns the answer to a question, and notes that the import is out of date once the answer is another. */
  dependOn<Answer>(question: string, ask: () => Answer): Answer {
    const answer = ask();
    const text = JSON.stringify(answer);
    if (!this.checks.has(question)) this.checks.set(question, () => JSON.stringify(ask()) === text);
    return answer;
  }

  isCurrent(): boolean {
    try {
      return [...this.checks.values()].every((holds) => holds());
    } catch {
      // Loading the import again reports the error.
      return false;
    }
  }

  /** Reads a shader. GLSL needs a stage, unless it has no `main` and so is a library. */
  read(path: string, options: CompileOptions): Prepared & { stage: Stage | undefined; isLibrary?: boolean } {
    const name = nameOf(path);
    this.observe(path, existsSync(path));
    const access = { observe: this.observe, mayRead: this.mayRead, nameOf };
    const prepared = prepareSource(name, this.cache.readSource(name), options, access);
    if (prepared.language !== 'glsl' || options.exports) return { ...prepared, stage: options.stage };
    const text = `${prepared.source}`;
    const stage = options.stage ?? stageImpliedBy(name, text);
    if (!stage && /\bvoid\s+main\s*\(/.test(text))
      throw new OptionError('its name does not say its stage: end it in .vert, .frag or .comp, or add ?stage=fragment');
    return { ...prepared, stage, isLibrary: !stage };
  }

  /** Reads a file as it is, without linking WESL. */
  readText(path: string): GlslSource {
    const name = nameOf(path);
    this.observe(path, existsSync(path));
    const text = readSource(name);
    if (typeof text !== 'string') throw new FileError(name, 'SPIR-V has no text: import it with another target');
    return { name, text };
  }

  /** Creates an include resolver. Each compilation needs its own. */
  resolver(): ReturnType<typeof includeFrom> {
    return includeFrom(this.includePaths.map(nameOf), this.observe, this.mayRead, this.cache);
  }

  /** Returns the name of a file that the import leads to. The bundler only checked that the shader may be read. */
  admit(path: string): string {
    if (this.mayRead && existsSync(path) && !isPermitted(path, this.mayRead))
      throw new FileError(nameOf(path), 'the development server does not allow it to be read');
    this.observe(path, existsSync(path));
    return nameOf(path);
  }

  readVertexShader(path: string): VertexShader['source'] {
    const name = this.admit(path);
    return named(this.read(path, { stage: 'vertex' }).source, name);
  }

  /**
   * Finds the vertex shader beside a fragment shader that is imported alone. Returns undefined if it cannot be read,
   * which that shader's own import reports.
   */
  partnerOf(fragment: string): VertexShader | undefined {
    try {
      const path = this.dependOn('partner', () => partnerBeside(fragment));
      return path === undefined ? undefined : { source: this.readVertexShader(path), include: this.resolver() };
    } catch (error) {
      if (error instanceof FileError) return undefined;
      throw error;
    }
  }
}
