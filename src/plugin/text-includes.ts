/**
 * Replaces each `#include` of a file by that file's text, and runs no other directive. The result may be a part of a
 * shader, which a library such as three.js completes. `#include <chunk>` is left for that library.
 */
import { createHash } from 'node:crypto';
import { extname, join } from 'node:path';
import { type GlslSource, IncludeRefusal } from '../front/glsl/language/options.js';
import { getOrInsert } from '../ir/collections.js';
import type { includeFrom } from '../node/includes.js';
import { blankOut, commentRanges } from '../source/comments.js';
import { Diagnostics } from '../source/diagnostics.js';
import { isUtf16, UTF16_HINT, UTF16_MESSAGE } from '../source/encoding.js';
import type { SourceFile, Span } from '../source/files.js';
import { LIMITS } from '../source/limits.js';
import type { TextLanguage } from './text-comments.js';

type Resolver = ReturnType<typeof includeFrom>;

/** The path is in either kind of quotes or in none, and a semicolon may follow it. */
const INCLUDE = /#[ \t]*include\b[ \t]*(?:"([^"\n]+)"|'([^'\n]+)'|([^\s<>"';]+))(?:[ \t]*;)?/;
const ONCE = /#[ \t]*pragma[ \t]+once\b/;
const CONDITIONAL = /#[ \t]*(if|endif)/;
const DIRECTIVE = new RegExp([INCLUDE, ONCE, CONDITIONAL].map(({ source }) => source).join('|'), 'g');
const GUARDED = /^\s*#[ \t]*ifndef[ \t]+(\w+)\s+#[ \t]*define[ \t]+\1\b.*#[ \t]*endif\s*$/s;

/** A file, and its text with spaces in place of the comments. */
interface Scanned {
  readonly file: SourceFile;
  readonly code: string;
}

class Includer {
  private readonly diagnostics = new Diagnostics();
  private readonly files = new Map<string, Scanned>();
  /** The file that the `#include` at each span names. */
  private readonly found = new Map<Span, GlslSource>();
  /** The files that are being included, from the outermost. */
  private readonly open: Scanned[] = [];
  /** The files with `#pragma once` that have been included under no condition. */
  private readonly done = new Set<Scanned>();
  /** Those that have been included under a condition, and so need an include guard. */
  private readonly guards = new Set<Scanned>();
  /** How many `#if`s are open. */
  private conditions = 0;
  private includes = 0;
  private size = 0;

  constructor(
    private readonly resolver: Resolver,
    private readonly language: TextLanguage,
  ) {}

  /** `span` is where the file is included. */
  expand({ name, text }: GlslSource, span: Span): string {
    const scanned = getOrInsert(this.files, name, () => this.scan(name, text.replace(/\r\n?/g, '\n')));
    if (this.done.has(scanned)) return '';
    const { code } = scanned;
    const isOnce = ONCE.test(code);
    if (this.open.includes(scanned)) {
      if (isOnce || GUARDED.test(code)) return '';
      this.diagnostics.fatal(span, `'${name}' includes itself`, 'start it with #pragma once');
    }
    if (isOnce) (this.conditions === 0 ? this.done : this.guards).add(scanned);
    this.checkLimits(code.length, span);
    this.open.push(scanned);
    const expanded = this.replaceDirectives(scanned);
    this.open.pop();
    return this.guards.has(scanned) ? guarded(expanded, name) : expanded;
  }

  private scan(name: string, text: string): Scanned {
    const file = this.diagnostics.sources.add(name, text);
    if (isUtf16(text)) this.diagnostics.fatal(file.base, UTF16_MESSAGE, UTF16_HINT);
    // Only a comment that is never closed takes in the line break after the text.
    const ranges = commentRanges(`${text}\n`, this.language === 'wgsl');
    const [start, end] = ranges.at(-1) ?? [0, 0];
    if (end > text.length) this.diagnostics.fatal(file.base + start, 'this comment never ends');
    return { file, code: blankOut(text, ranges) };
  }

  private checkLimits(length: number, span: Span): void {
    this.size += length;
    const excess =
      (this.includes++ > LIMITS.includes && `there are more includes than the limit of ${LIMITS.includes}`) ||
      (this.open.length > LIMITS.includeDepth &&
        `includes are nested deeper than the limit of ${LIMITS.includeDepth}`) ||
      (this.size > LIMITS.sourceSize && `the text is longer than the limit of ${LIMITS.sourceSize} characters`);
    if (excess) this.diagnostics.fatal(span, excess);
  }

  private replaceDirectives({ file, code }: Scanned): string {
    let [result, end] = ['', 0];
    for (const { 0: directive, 1: double, 2: single, 3: bare, 4: conditional, index } of code.matchAll(DIRECTIVE)) {
      if (conditional) {
        this.conditions += conditional === 'if' ? 1 : -1;
        continue;
      }
      result += file.text.slice(end, index);
      end = index + directive.length;
      const path = double ?? single ?? bare;
      if (path === undefined) continue;
      const span = file.base + index;
      const found = getOrInsert(this.found, span, () => this.find(path, file.name, span));
      const included = this.expand(found, span).trimEnd();
      // The included text may start with a directive, and end with one or with a comment.
      const [before, after] = [file.text[index - 1], file.text[end]].map((next = '\n') => (next === '\n' ? '' : '\n'));
      result += before + included + after;
    }
    return result + file.text.slice(end);
  }

  /** A path may leave out its extension, and one that starts with a slash may start from the working folder. */
  private find(written: string, from: string, span: Span): GlslSource {
    const path = written.replace(/\\+/g, '/');
    const starts = path.startsWith('/') ? [join(process.cwd(), path), path] : [path];
    const endings = extname(path) ? ['', `.${this.language}`] : [`.${this.language}`, '.glsl', ''];
    try {
      for (const candidate of starts.flatMap((start) => endings.map((ending) => start + ending))) {
        const found = this.resolver(candidate, from, 'quoted');
        if (found) return found;
      }
    } catch (error) {
      if (error instanceof IncludeRefusal) this.diagnostics.fatal(span, error.message, error.hint);
      throw error;
    }
    return this.diagnostics.fatal(span, `cannot find the included file '${path}'`);
  }
}

/** Adds an include guard. Browsers ignore `#pragma once`, and only they decide which copy of a file comes first. */
function guarded(expanded: string, name: string): string {
  const guard = `ONCE_${createHash('sha256').update(name).digest('hex').slice(0, 12)}`;
  return `#ifndef ${guard}\n#define ${guard}\n${expanded}\n#endif`;
}

/** @throws {CompileError} if a file is missing, includes itself, or leaves a comment open. */
export function resolveIncludes(source: GlslSource, resolver: Resolver, language: TextLanguage): string {
  return new Includer(resolver, language).expand(source, 0);
}
