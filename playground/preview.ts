/** The pane that runs the shader. It shows a picture, or buffers, or the reason why it shows neither. */
import { aShader } from '../src/ir/interface.js';
import { Buffers } from './buffers.js';
import { byId } from './dom.js';
import type { View } from './link.js';
import { Picture } from './picture.js';
import { startWorker } from './remote.js';
import { Sliders } from './sliders.js';
import type { TracePanel } from './trace-panel.js';
import { type Moment, type Uniforms, uniformsOf } from './uniforms.js';
import type { Frame, Subject } from './worker/painter.js';

type Content = 'picture' | 'buffers' | 'reason';

const SCOPE = 'The preview draws fragment shaders, and runs compute shaders.';

export class Preview {
  private readonly pane = byId('preview-pane');
  private readonly sliders: Sliders;
  private readonly picture: Picture;
  private readonly buffers: Buffers;
  private uniforms: Uniforms | undefined;

  /** `changed` hears of a change to the `view`. */
  constructor(trace: TracePanel, changed: () => void) {
    const worker = startWorker();
    const valuesAt = (now: Moment): Frame['values'] => ({ ...this.sliders.values, ...this.uniforms?.others(now) });
    this.picture = new Picture(worker, valuesAt, trace, changed);
    this.buffers = new Buffers(worker, valuesAt, changed);
    this.sliders = new Sliders(byId('sliders'), () => {
      this.picture.redraw();
      this.buffers.rerun();
      changed();
    });
  }

  get view(): View {
    return { backend: this.picture.backend, values: this.sliders.moved, ...this.buffers.view };
  }

  /** Forgets the shader, and makes ready for the one that `view` belongs to. */
  restore(view: View): void {
    this.uniforms = undefined;
    this.pane.ariaBusy = 'true';
    this.sliders.reset(view.values);
    this.picture.clear();
    this.picture.prefer(view.backend);
    this.buffers.clear();
    this.buffers.restore(view);
  }

  show(subject: Subject): void {
    const { stage, entryPoint } = subject.reflection;
    if (entryPoint === '') this.explain(`This source has no entry point. ${SCOPE}`);
    else if (stage === 'fragment' || stage === 'compute') this.run(subject);
    else this.explain(`There is no picture of ${aShader(stage.replace('_', ' '))} by itself. ${SCOPE}`);
  }

  /** The source has errors. What its last valid form gave stays, if there was one. */
  wait(): void {
    if (!this.uniforms) this.explain('There is no preview while the shader has errors.');
  }

  private run(subject: Subject): void {
    const isDrawn = subject.reflection.stage === 'fragment';
    this.switchTo(isDrawn ? 'picture' : 'buffers');
    this.uniforms = uniformsOf(subject.reflection, subject.source);
    this.sliders.show(this.uniforms.controls);
    (isDrawn ? this.picture : this.buffers).show(subject);
  }

  private explain(reason: string): void {
    this.switchTo('reason');
    this.uniforms = undefined;
    this.pane.ariaBusy = 'false';
    byId('reason').textContent = reason;
  }

  private switchTo(content: Content): void {
    if (content !== 'picture') this.picture.clear();
    if (content !== 'buffers') this.buffers.clear();
    this.pane.dataset.shows = content;
  }
}
