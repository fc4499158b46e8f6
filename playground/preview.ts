/** The live picture. A worker draws it, and is asked for a frame only when it has finished the last. */
import { byId, choice, choose } from './dom.js';
import { oneAtATime, startWorker } from './remote.js';
import { Sliders } from './sliders.js';
import { type Uniforms, uniformsOf } from './uniforms.js';
import type { Backend } from './worker/main.js';
import { isWgsl, type Subject } from './worker/painter.js';

const BACKENDS: Record<Backend, string> = { webgpu: 'WebGPU', webgl: 'WebGL 2', cpu: 'CPU' };

/** A slow shader is drawn coarser, so that a frame takes about so many milliseconds at most. */
const MOVING_BUDGET = 70;
const STILL_BUDGET = 1500;
const COARSEST = 16;
const LEAST_WIDTH = 64;

export class Preview {
  private readonly worker = startWorker();
  private readonly pane = byId('preview-pane');
  private readonly canvas = byId('screen').querySelector('canvas') as HTMLCanvasElement;
  private readonly redraw = oneAtATime(() => this.draw());
  private readonly sliders = new Sliders(byId('sliders'), this.redraw);
  private backend: Backend | undefined;
  private subject: Subject | undefined;
  /** In GLSL, y counts upwards here whatever the dialect. WGSL has WebGPU's direction. */
  private isUpward = true;
  private uniforms: Uniforms | undefined;
  private state: 'stale' | 'ready' | 'refused' = 'stale';
  private isPlaying = false;
  private clock = { seconds: 0, delta: 0, frame: 0 };
  private lastFrame = 0;
  /** As fractions of the picture. */
  private pointer = [0, 0, 0, 0];
  /** Screen pixels to one of the picture, along each side. */
  private coarseness = 1;
  /** Drivers compile as they first draw, so that frame says nothing of a shader's speed. */
  private isFirstFrame = true;

  constructor() {
    byId('play').onclick = () => this.play(!this.isPlaying);
    byId('rewind').onclick = () => this.rewind();
    this.canvas.onpointerdown = this.canvas.onpointermove = this.canvas.onpointerup = (event) => this.point(event);
    new ResizeObserver(this.redraw).observe(byId('screen'));
    this.play(!matchMedia('(prefers-reduced-motion: reduce)').matches);
    this.offerBackends();
  }

  show(subject: Subject): void {
    this.subject = subject;
    this.isUpward = !isWgsl(subject.source);
    this.uniforms = uniformsOf(subject.reflection, subject.source);
    this.sliders.show(this.uniforms.controls);
    this.state = 'stale';
    this.redraw();
  }

  /** Forgets the shader, with its picture and what its sliders were set to. */
  clear(): void {
    this.subject = undefined;
    this.sliders.show([]);
    this.canvas.width = 0;
    byId('refusal').hidden = true;
    this.rewind();
  }

  private async offerBackends(): Promise<void> {
    const available = await this.worker('backends');
    const names = Object.keys(BACKENDS) as Backend[];
    for (const name of names) {
      const button = choice('backend', name, () => this.use(name), BACKENDS[name]);
      (button.firstChild as HTMLInputElement).disabled = !available[name];
      if (!available[name]) button.title = `This browser has no ${BACKENDS[name]}`;
      byId('backends').append(button);
    }
    this.use(names.find((name) => available[name]) as Backend);
  }

  private use(backend: Backend): void {
    choose(byId('backends'), backend);
    this.backend = backend;
    this.coarseness = backend === 'cpu' ? COARSEST / 2 : 1;
    this.state = 'stale';
    this.redraw();
  }

  private play(isPlaying: boolean): void {
    this.isPlaying = isPlaying;
    this.lastFrame = performance.now();
    byId('play').ariaLabel = isPlaying ? 'Pause' : 'Play';
    this.redraw();
  }

  private rewind(): void {
    this.clock = { seconds: 0, delta: 0, frame: 0 };
    this.redraw();
  }

  private point({ type, buttons, offsetX, offsetY, pointerId }: PointerEvent): void {
    const y = offsetY / this.canvas.clientHeight;
    const at = [offsetX / this.canvas.clientWidth, this.isUpward ? 1 - y : y];
    const down = type === 'pointerdown' ? at : this.pointer.slice(2);
    if (type === 'pointerdown') this.canvas.setPointerCapture(pointerId);
    if (type === 'pointermove' && buttons === 0) return;
    this.pointer = [...at, ...down.map((x) => (type === 'pointerup' ? -x : x))];
    this.redraw();
  }

  private async draw(): Promise<void> {
    this.pane.ariaBusy = 'true';
    await new Promise(requestAnimationFrame);
    const { subject, backend } = this;
    if (!subject || !backend) return;
    try {
      if (this.state === 'stale') {
        this.state = 'ready';
        this.isFirstFrame = true;
        await this.worker('load', backend, subject);
      }
      if (this.state === 'ready') await this.paint(subject);
    } catch (error) {
      if (this.state === 'stale' || subject !== this.subject) return;
      this.state = 'refused';
      Object.assign(byId('refusal'), { hidden: false, textContent: (error as Error).message });
    }
    if (this.state === 'refused') this.pane.ariaBusy = 'false';
  }

  private async paint(subject: Subject): Promise<void> {
    const start = performance.now();
    if (this.isPlaying) {
      const delta = Math.min(0.25, (start - this.lastFrame) / 1000);
      this.clock = { seconds: this.clock.seconds + delta, delta, frame: this.clock.frame + 1 };
    }
    this.lastFrame = start;
    const { clientWidth, clientHeight } = byId('screen');
    const scale = Math.max(Math.min(2, devicePixelRatio) / this.coarseness, LEAST_WIDTH / (clientWidth || 1));
    const [width, height] = [clientWidth, clientHeight].map((side) => Math.max(1, Math.round(side * scale)));
    const pointer = this.pointer.map((x, i) => x * (i % 2 ? height : width));
    const values = { ...this.sliders.values, ...this.uniforms?.others({ ...this.clock, width, height, pointer }) };
    const picture = await this.worker('paint', { width, height, values });
    const milliseconds = performance.now() - start;
    if (subject === this.subject) this.present(picture);
    picture.close();
    byId('frame').textContent = `${this.clock.seconds.toFixed(1)} s · ${width} × ${height}`;

    // A step finer is four times the pixels.
    const budget = this.isPlaying ? MOVING_BUDGET : STILL_BUDGET;
    const canRefine = this.coarseness > 1 && milliseconds < budget / 3.5;
    if (canRefine) this.coarseness /= 2;
    else if (milliseconds > 1.5 * budget && !this.isFirstFrame)
      this.coarseness = Math.min(COARSEST, 2 * this.coarseness);
    this.isFirstFrame = false;
    if (this.isPlaying || canRefine) this.redraw();
    else this.pane.ariaBusy = `${this.state === 'stale'}`;
  }

  /** The picture's first row is the one where y starts. */
  private present(picture: ImageBitmap): void {
    const { canvas } = this;
    const { width, height } = picture;
    if (canvas.width !== width || canvas.height !== height) Object.assign(canvas, { width, height });
    const context = canvas.getContext('2d') as CanvasRenderingContext2D;
    if (this.isUpward) context.setTransform(1, 0, 0, -1, 0, height);
    else context.resetTransform();
    context.drawImage(picture, 0, 0);
    byId('refusal').hidden = true;
  }
}
