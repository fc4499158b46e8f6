/** A pixel's trace: after each line of the source the last values that it computed, and below the editor all of one line's. */
import { byId, element } from './dom.js';
import type { SourceEditor } from './editor.js';
import type { PixelTrace } from './worker/trace.js';

export class TracePanel {
  private traced: (PixelTrace & { source: string }) | undefined;
  private line = 1;

  constructor(private readonly editor: SourceEditor) {}

  show(source: string, pixel: readonly number[], trace: PixelTrace): void {
    const isFirst = !this.traced;
    this.traced = { ...trace, source };
    byId('traced').replaceChildren(element('b', {}, `Pixel (${pixel.join(', ')})`), ` ${trace.outcome}`);
    this.refresh();
    if (isFirst && trace.lines.length > 0) this.editor.reveal(trace.lines[0].line - 1);
  }

  close(): void {
    if (!this.traced) return;
    this.traced = undefined;
    this.refresh();
  }

  /** The trace shows only beside the text that it was made from. */
  refresh(): void {
    const lines = this.traced?.source === this.editor.text ? this.traced.lines : undefined;
    byId('trace').hidden = !this.traced;
    this.editor.annotate(
      (lines ?? []).map(({ line, last, runs }) => ({ line, text: last, badge: runs > 1 ? `×${runs}` : undefined })),
    );
    this.follow(this.line);
  }

  follow(line: number): void {
    this.line = line;
    const { texts = [], omitted = 0 } = this.traced?.lines.find((one) => one.line === line) ?? {};
    const remark = (text: string): HTMLLIElement => element('li', { className: 'remark' }, text);
    const items = texts.map((text) => element('li', {}, text));
    if (omitted > 0) items.push(remark(`and ${omitted.toLocaleString('en')} more`));
    byId('line-values').replaceChildren(
      remark(items.length > 0 ? `Line ${line}, in order` : 'Put the cursor on a line to see all of its values.'),
      ...items,
    );
  }
}
