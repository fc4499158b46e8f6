/** The two CodeMirror views: the source, with its errors in place, and the output, which cannot be edited. */
import { StreamLanguage, syntaxHighlighting } from '@codemirror/language';
import { lintGutter, setDiagnostics } from '@codemirror/lint';
import { EditorState, type Extension, StateEffect, StateField, type Text } from '@codemirror/state';
import { Decoration, type DecorationSet, EditorView, lineNumbers, WidgetType } from '@codemirror/view';
import { tagHighlighter, tags } from '@lezer/highlight';
import { basicSetup } from 'codemirror';
import type { Diagnostic } from '../src/index.js';
import type { Location } from '../src/source/files.js';
import { element } from './dom.js';

const words = (list: string): RegExp => new RegExp(`^(${list.replaceAll(/\s+/g, '|')})\\b`);

/** GLSL, WGSL, SPIR-V and the IR are alike enough to be coloured by one table. The first row that fits a token names it. */
const TOKENS: [pattern: RegExp, tag: string | null][] = [
  [/^\/\/.*/, 'comment'],
  [/^(#\s*\w+|@\w+)/, 'meta'],
  [/^"[^"]*"/, 'string'],
  [/^[%$][\w.]+/, null],
  [/^(0x[\da-f]+|(\d+\.?\d*|\.\d+)(e[-+]?\d+)?)[a-z]*|^(true|false)\b/i, 'number'],
  [
    words(`alias break buffer case centroid const const_assert continue continuing default diagnostic discard do else enable entry exit flat fn for
      global highp if in inout invariant layout let loop lowp mediump out override precision readonly requires return shared
      struct switch uniform attribute varying var while writeonly`),
    'keyword',
  ],
  [
    words(String.raw`void bool float double u?int(\d+_t)? [fiu]\d\d [a-z]?\d*(vec|mat)\d\w* [iu]?(sampler|image)(\d|Cube)\w*
      texture_\w+ sampler sampler_comparison array atomic ptr`),
    'typeName',
  ],
  [/^Op[A-Z]\w*/, 'keyword'],
  [/^\w+(?=\()/, 'propertyName'],
  [/^\w+/, null],
];

const language = StreamLanguage.define<{ isComment: boolean }>({
  startState: () => ({ isComment: false }),
  token(stream, state) {
    if (state.isComment || stream.match('/*')) {
      state.isComment = !stream.match(/^.*?\*\//);
      if (state.isComment) stream.skipToEnd();
      return 'comment';
    }
    if (stream.sol() && stream.match(/^; [A-Z].*/)) return 'comment';
    const row = TOKENS.find(([pattern]) => stream.match(pattern));
    if (!row) stream.next();
    return row?.[1] ?? null;
  },
  languageData: { commentTokens: { line: '//' } },
});

const STYLED = ['comment', 'meta', 'string', 'number', 'keyword', 'typeName', 'propertyName'] as const;

function common(label: string): Extension {
  return [
    language,
    syntaxHighlighting(tagHighlighter(STYLED.map((name) => ({ tag: tags[name], class: `token-${name}` })))),
    EditorView.lineWrapping,
    EditorView.contentAttributes.of({ 'aria-label': label }),
  ];
}

/** After `#line`, a diagnostic's number is not the editor's, but its text still is. */
function rangeOf(text: Text, { line, column, lineText }: Location): { from: number; to: number } {
  let found = text.line(Math.min(Math.max(1, line), text.lines));
  if (lineText && found.text.trimEnd() !== lineText) {
    const index = text.toJSON().findIndex((other) => other.trimEnd() === lineText);
    if (index >= 0) found = text.line(index + 1);
  }
  const from = Math.min(found.from + Math.max(0, column - 1), found.to);
  return { from, to: from + (/^(\w+|\S)/.exec(text.sliceString(from, found.to))?.[0].length ?? 0) };
}

const setDecorations = StateEffect.define<DecorationSet>();

/** Decorations describe one text, so an edit takes them away. */
const decorations = StateField.define<DecorationSet>({
  create: () => Decoration.none,
  update: (old, { effects, docChanged }) =>
    effects.find((effect) => effect.is(setDecorations))?.value ?? (docChanged ? Decoration.none : old),
  provide: (field) => EditorView.decorations.from(field),
});

/** Text that stands after a line's code, and is no part of the source. */
export interface Annotation {
  line: number;
  text: string;
  badge?: string;
}

class AnnotationWidget extends WidgetType {
  constructor(private readonly annotation: Annotation) {
    super();
  }

  toDOM(): HTMLElement {
    const { text, badge } = this.annotation;
    return element('span', { className: 'annotation' }, text, ...(badge ? [element('b', {}, badge)] : []));
  }

  /** A click on an annotation moves the cursor to its line. */
  override ignoreEvent(): boolean {
    return false;
  }
}

/** An insertion that is no longer than this, such as a completed word, is typing. */
const SHORTEST_SHADER = 24;

interface Listener {
  /** `isReplaced` says that most of the text is new, as after pasting a whole shader. */
  edited(isReplaced: boolean): void;
  moved(line: number): void;
}

export class SourceEditor {
  private readonly view: EditorView;

  constructor(parent: HTMLElement, { edited, moved }: Listener) {
    const listener = EditorView.updateListener.of(({ docChanged, selectionSet, changes, state }) => {
      let longest = 0;
      changes.iterChangedRanges((_from, _to, start, end) => {
        longest = Math.max(longest, end - start);
      });
      if (docChanged) edited(longest > Math.max(SHORTEST_SHADER, state.doc.length / 2));
      if (selectionSet) moved(state.doc.lineAt(state.selection.main.head).number);
    });
    this.view = new EditorView({
      parent,
      extensions: [basicSetup, common('WGSL or GLSL source'), lintGutter(), decorations, listener],
    });
  }

  get text(): string {
    return this.view.state.doc.toString();
  }

  /** It can be undone, so that opening an example loses nothing. */
  replace(insert: string): void {
    const changes = { from: 0, to: this.view.state.doc.length, insert };
    this.view.dispatch({ changes, selection: { anchor: 0 } });
    this.reveal(1);
  }

  mark(diagnostics: readonly Diagnostic[]): void {
    const { state } = this.view;
    const marks = diagnostics.map((diagnostic) => {
      const { severity, message, hint } = diagnostic;
      return { ...rangeOf(state.doc, diagnostic), severity, message: hint ? `${message}: ${hint}` : message };
    });
    this.view.dispatch(setDiagnostics(state, marks));
  }

  annotate(annotations: readonly Annotation[]): void {
    const { doc } = this.view.state;
    const widgets = annotations
      .filter(({ line }) => line >= 1 && line <= doc.lines)
      .map((one) => Decoration.widget({ widget: new AnnotationWidget(one), side: 1 }).range(doc.line(one.line).to));
    this.view.dispatch({ effects: setDecorations.of(Decoration.set(widgets, true)) });
  }

  /** Scrolls to a line, and leaves the cursor and the page where they are. */
  reveal(line: number): void {
    const { state, scrollDOM } = this.view;
    if (line >= 1 && line <= state.doc.lines)
      scrollDOM.scrollTop = this.view.lineBlockAt(state.doc.line(line).from).top;
  }

  goTo(place: Location): void {
    const { from, to } = rangeOf(this.view.state.doc, place);
    this.view.dispatch({ selection: { anchor: from, head: to }, scrollIntoView: true });
    this.view.focus();
  }
}

export interface Highlight {
  from: number;
  /** Left out for the whole line. */
  to?: number;
  className: string;
}

/** CodeMirror would scroll the page too, which in one column takes the source away while it is being edited. */
const scrollsAlone = EditorView.scrollHandler.of((view, { head }, { y, yMargin }) => {
  if (y === 'start') view.scrollDOM.scrollTop = view.lineBlockAt(head).top - yMargin;
  return y === 'start';
});

export class CodeView {
  private readonly view: EditorView;

  constructor(parent: HTMLElement) {
    const extensions = [lineNumbers(), common('Output'), decorations, scrollsAlone, EditorState.readOnly.of(true)];
    this.view = new EditorView({ parent, extensions });
  }

  /** With `reveal`, it scrolls to the first highlight, or to the top. */
  show(insert: string, marks: readonly Highlight[], reveal: boolean): void {
    const { doc } = this.view.state;
    const { scrollTop } = this.view.scrollDOM;
    const ranges = marks.map(({ from, to, className }) =>
      to === undefined
        ? Decoration.line({ class: className }).range(from)
        : Decoration.mark({ class: className }).range(from, to),
    );
    const scroll = EditorView.scrollIntoView(marks[0]?.from ?? 0, { y: 'start', yMargin: 60 });
    this.view.dispatch({
      changes: doc.toString() === insert ? [] : { from: 0, to: doc.length, insert },
      effects: setDecorations.of(Decoration.set(ranges, true)),
    });
    // In the same transaction as the change, the position would be clipped to the length of the old text.
    if (reveal) this.view.dispatch({ effects: scroll });
    else this.view.scrollDOM.scrollTop = scrollTop;
  }
}
