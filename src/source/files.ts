/** Source files and spans, and the conversion of a span to a file, line and column. */
/**
 * A source position. The files of a compilation are laid end to end, so a position is one small integer. Lines and
 * columns are only computed when a diagnostic needs them.
 */
export type Span = number;

export const NO_SPAN: Span = 0;

export interface Location {
  file: string;
  /** The line, from 1 and as `#line` numbers it. It is 0 in a SPIR-V module without line information. */
  line: number;
  /** The column, from 1 and in UTF-16 code units. */
  column: number;
  lineText: string;
  /** In a SPIR-V module: where the instruction starts, in words from the magic number. */
  wordOffset?: number;
}

/** The range of spans that belongs to one input, starting at `base`. */
interface Extent {
  readonly base: Span;
  locate(offset: number): Location;
}

/** From `offset` on, lines are numbered from `line` in a file called `name`. */
interface Renumbering {
  offset: number;
  line: number;
  name: string;
}

export class SourceFile {
  private lineStarts: number[] | undefined;
  readonly renumberings: Renumbering[];

  /** The character at `offset` in `text` has the span `base + offset`. */
  constructor(
    readonly name: string,
    readonly text: string,
    readonly base: Span,
  ) {
    this.renumberings = [{ offset: 0, line: 1, name }];
  }

  /** Applies a `#line` directive to the line that starts at `offset`. Calls come in the order of their offsets. */
  renumber(offset: number, line: number, name?: string): void {
    this.renumberings.push({ offset, line, name: name ?? this.renumberings[this.renumberings.length - 1].name });
  }

  /** Returns the same file with another range of spans. */
  movedTo(base: Span): SourceFile {
    const file = new SourceFile(this.name, this.text, base);
    for (const { offset, line, name } of this.renumberings.slice(1)) file.renumber(offset, line, name);
    return file;
  }

  locate(offset: number): Location {
    this.lineStarts ??= findLineStarts(this.text);
    const starts = this.lineStarts;
    const lineAt = (at: number): number => lastAtOrBefore(starts, at, (start) => start);
    const index = lineAt(offset);
    const from = this.renumberings[lastAtOrBefore(this.renumberings, offset, (entry) => entry.offset)];
    return {
      file: from.name,
      line: from.line + index - lineAt(from.offset),
      column: offset - starts[index] + 1,
      lineText: this.text.slice(starts[index], starts[index + 1]).trimEnd(),
    };
  }
}

/** Where the parts of a text came from, if a linker has put it together from several files. */
export interface Origins {
  /** The files, starting with the one that names the others. */
  readonly files: readonly { readonly name: string; readonly text: string }[];
  /** Gives the index of the file that an offset of the linked text came from, and the offset in that file. */
  at(offset: number): [file: number, offset: number];
}

/** The files of one compilation. A file that is included twice is added twice. */
export class SourceFiles {
  readonly files: Extent[] = [];
  private end: Span = NO_SPAN + 1;

  add(name: string, text: string): SourceFile {
    const file = new SourceFile(name, text, this.end);
    this.files.push(file);
    this.end += text.length + 1;
    return file;
  }

  /** Adds a linked text, whose spans are located in the files that it came from. */
  addLinked(name: string, text: string, origins: Origins): SourceFile {
    const originals = origins.files.map((file) => this.add(file.name, file.text));
    const base = this.addBinary(text.length, (linkedOffset) => {
      const [file, offset] = origins.at(linkedOffset);
      return originals[file].locate(offset);
    });
    return new SourceFile(name, text, base);
  }

  /** Adds an input that locates its own offsets, such as SPIR-V, and gives the span of its start. */
  addBinary(length: number, locate: Extent['locate']): Span {
    const base = this.end;
    this.files.push({ base, locate });
    this.end += length + 1;
    return base;
  }

  /** Adds the files of another compilation, and returns the distance by which their spans have moved. */
  append(other: SourceFiles): number {
    const shift = this.end - (NO_SPAN + 1);
    for (const file of [...other.files]) {
      const base = file.base + shift;
      this.files.push(file instanceof SourceFile ? file.movedTo(base) : { base, locate: file.locate });
    }
    this.end = other.end + shift;
    return shift;
  }

  keepFirst(count: number): void {
    this.end = this.files[count]?.base ?? this.end;
    this.files.length = count;
  }

  /** `NO_SPAN` stands for the start of the first file. */
  locate(span: Span): Location {
    if (this.files.length === 0) return { file: 'shader', line: 1, column: 1, lineText: '' };
    const file = this.files[lastAtOrBefore(this.files, span, (entry) => entry.base)];
    return file.locate(Math.max(0, span - file.base));
  }
}

function findLineStarts(text: string): number[] {
  const starts = [0];
  for (const end of text.matchAll(/\r\n?|\n/g)) starts.push(end.index + end[0].length);
  return starts;
}

/** The index of the last item whose key is at most `position`, or 0. */
export function lastAtOrBefore<T>(sorted: readonly T[], position: number, key: (item: T) => number): number {
  let low = 0;
  let high = sorted.length - 1;
  while (low < high) {
    const middle = (low + high + 1) >> 1;
    if (key(sorted[middle]) <= position) low = middle;
    else high = middle - 1;
  }
  return low;
}
