/** Makes a source map of the mappings that were noted while a syntax tree was rendered. */

import { encode, type SourceMapSegment } from '@jridgewell/sourcemap-codec';
import { getOrInsert } from '../../ir/collections.js';
import { type Location, NO_SPAN, SourceFile, type SourceFiles, type Span } from '../../source/files.js';
import type { Mapping } from './output.js';

/** Version 3, as plain JSON. */
export interface SourceMap {
  version: 3;
  sources: string[];
  /** `null` for a file that only SPIR-V's debug information names. */
  sourcesContent: (string | null)[];
  /** What the names that were minified are called in the output that is not. */
  names: string[];
  mappings: string;
}

type Contents = Map<string, string[] | null>;

/** `#line` can name any number. Past so many lines that are skipped in all, a file goes without its text. */
const MOST_SKIPPED_LINES = 2 ** 20;

/** Each character maps to the innermost node around it that has a span. */
export function sourceMap(code: string, mappings: readonly Mapping[], files: SourceFiles): SourceMap {
  const contents = numberedLines(files);
  const locate = locator(files, contents);
  const [sources, names] = [new Map<string, number>(), new Map<string, number>()];
  const lines: SourceMapSegment[][] = [[]];
  let lineStart = 0;
  let previous: Mapping | undefined;
  for (const [i, mapping] of mappings.entries()) {
    const { offset, span, name } = mapping;
    if (code[offset] === '\n') {
      lines.push([]);
      lineStart = offset + 1;
      previous = undefined;
    }
    const isEmpty = lineStart === (mappings[i + 1]?.offset ?? code.length);
    if (isEmpty || (span === previous?.span && name === previous.name)) continue;
    previous = mapping;
    const from = span === NO_SPAN ? undefined : locate(span);
    const origin = from ? [indexIn(sources, from.file), from.line - 1, from.column - 1] : [];
    if (from && name) origin.push(indexIn(names, name));
    const segments = lines[lines.length - 1];
    if (`${origin}` !== `${segments.at(-1)?.slice(1) ?? ''}`)
      segments.push([Math.max(offset - lineStart, 0), ...origin] as SourceMapSegment);
  }
  return {
    version: 3,
    sources: [...sources.keys()],
    sourcesContent: [...sources.keys()].map((source) => joined(contents.get(source))),
    names: [...names.keys()],
    mappings: encode(lines),
  };
}

function indexIn(indices: Map<string, number>, text: string): number {
  return getOrInsert(indices, text, () => indices.size);
}

/** Where `#line` gives two lines one number, the map can only speak of the one whose text it holds. */
function locator(files: SourceFiles, contents: Contents): (span: Span) => Location | undefined {
  const isShown = new Map<Span, boolean>();
  return (span) => {
    const place = files.locate(span);
    const { file, line, column, lineText } = place;
    const start = span - column;
    if (!isShown.has(start)) isShown.set(start, (contents.get(file)?.[line - 1]?.trimEnd() ?? lineText) === lineText);
    return line > 0 && isShown.get(start) ? place : undefined;
  };
}

/** The lines of each file, with their ends, where `#line` puts them. Of two with one number, the later stays. */
function numberedLines({ files }: SourceFiles): Contents {
  const contents: Contents = new Map();
  let skipped = 0;
  for (const file of files) {
    if (!(file instanceof SourceFile)) continue;
    for (const { 0: text, index } of file.text.matchAll(/[^\r\n]*(?:\r\n?|\n)|[^\r\n]+/g)) {
      const { file: name, line } = file.locate(index);
      const lines = contents.get(name);
      if (lines === null || line < 1) continue;
      const gap = Math.max(0, line - 1 - (lines?.length ?? 0));
      if (skipped + gap > MOST_SKIPPED_LINES) contents.set(name, null);
      else {
        skipped += gap;
        contents.set(name, Object.assign(lines ?? [], { [line - 1]: text }));
      }
    }
  }
  return contents;
}

function joined(lines: readonly string[] | null | undefined): string | null {
  if (!lines) return null;
  return Array.from(lines, (text = '', i) =>
    i === lines.length - 1 || /[\r\n]$/.test(text) ? text : `${text}\n`,
  ).join('');
}
