/** The live picture. A worker draws it, and is asked for a frame only when it has finished the last. */
import { byId, choice, choose } from './dom.js';
import { oneAtATime, type Remote } from './remote.js';
import type { TracePanel } from './trace-panel.js';
import type { Moment } from './uniforms.js';
import type { Backend } from './worker/main.js';
import { type Frame, isWgsl, type Subject } from './worker/painter.js';

const BACKENDS: Record<Backend, string> = { webgpu: 'WebGPU', webgl: 'WebGL 2', cpu: 'CPU' };

/** A slow shader is drawn coarser, so that a frame takes about so many milliseconds at most. */
const MOVING_BUDGET = 70;
const STILL_BUDGET = 1500;
const COARSEST = 16;
const LEAST_WIDTH = 64;

/** A pointer that has moved further, in CSS pixels, was dragged and not clicked. */
const LONGEST_CLICK = 4;

const ARROWS: Record<string, number[]> = {
  ArrowLeft: [-1, 0],
  ArrowRight: [1, 0],
  ArrowUp: [0, -1],
  ArrowDown: [0, 1],
};

export class Picture {
  readonly redraw = oneAtATime(() => this.draw());
  backend: Backend | undefined;
  private readonly pane = byId('preview-pane');
  private readonly canvas = byId('screen').querySelector('canvas') as HTMLCanvasElement;
  private readonly available: Promise<Backend[]>;
  private subject: Subject | undefined;
  /** In GLSL, y counts upwards here whatever the dialect. WGSL has WebGPU's direction. */
  private isUpward = true;
  private state: 'stale' | 'ready' | 'refused' = 'stale';
  private isPlaying = false;
  private clock = { seconds: 0, delta: 0, frame: 0 };
  private lastFrame = 0;
  /** As fractions of the picture. */
  private pointer = [0, 0, 0, 0];
  /** Where the pointer went down, in CSS pixels. */
  private pressed = [0, 0];
  /** The traced pixel, as fractions of the picture from its top left corner. */
  private picked: number[] | undefined;
  /** Screen pixels to one of the picture, along each side. */
  private coarseness = 1;
  /** Drivers compile as they first draw, so that frame says nothing of a shader's speed. */
  private isFirstFrame = true;

  /** `switched` hears of another backend. */
  constructor(
    private readonly worker: Remote,
    private readonly valuesAt: (now: Moment) => Frame['values'],
    private readonly trace: TracePanel,
    switched: () => void,
  ) {
    byId('play').onclick = () => this.play(!this.isPlaying);
    byId('rewind').onclick = () => this.rewind();
    byId('close-trace').onclick = () => this.pick(undefined);
    this.canvas.onpointerdown = this.canvas.onpointermove = this.canvas.onpointerup = (event) => this.point(event);
    this.canvas.onkeydown = (event) => this.press(event);
    new ResizeObserver(this.redraw).observe(byId('screen'));
    this.play(!matchMedia('(prefers-reduced-motion: reduce)').matches);
    this.available = this.offerBackends(switched);
  }

  show(subject: Subject): void {
    this.subject = subject;
    this.isUpward = !isWgsl(subject.source);
    this.state = 'stale';
    this.redraw();
  }

  /** Forgets the shader, with its picture and its trace. */
  clear(): void {
    this.subject = undefined;
    this.canvas.width = 0;
    byId('refusal').hidden = true;
    byId('frame').textContent = '';
    this.pick(undefined);
    this.rewind();
  }

  /** Draws on the backend of that name. If this browser lacks it, on the present one, or else on the best. */
  async prefer(name: string | undefined): Promise<void> {
    const available = await this.available;
    this.use(available.find((one) => one === name) ?? this.backend ?? available[0]);
  }

  private async offerBackends(switched: () => void): Promise<Backend[]> {
    const available = await this.worker('backends');
    const names = Object.keys(BACKENDS) as Backend[];
    for (const name of names) {
      const use = (): void => {
        this.use(name);
        switched();
      };
      const button = choice('backend', name, use, BACKENDS[name]);
      (button.firstChild as HTMLInputElement).disabled = !available[name];
      if (!available[name]) button.title = `This browser has no ${BACKENDS[name]}`;
      byId('backends').append(button);
    }
    return names.filter((name) => available[name]);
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
    if (isPlaying) this.pick(undefined);
    this.lastFrame = performance.now();
    byId('play').ariaLabel = isPlaying ? 'Pause' : 'Play';
    this.redraw();
  }

  private rewind(): void {
    this.clock = { seconds: 0, delta: 0, frame: 0 };
    this.redraw();
  }

  private point({ type, buttons, offsetX, offsetY, pointerId }: PointerEvent): void {
    if (type === 'pointermove' && buttons === 0) return;
    const [x, y] = [offsetX / this.canvas.clientWidth, offsetY / this.canvas.clientHeight];
    const at = [x, this.isUpward ? 1 - y : y];
    const down = type === 'pointerdown' ? at : this.pointer.slice(2);
    this.pointer = [...at, ...down.map((part) => (type === 'pointerup' ? -part : part))];
    if (type === 'pointerdown') {
      this.canvas.setPointerCapture(pointerId);
      this.pressed = [offsetX, offsetY];
    }
    const distance = Math.hypot(offsetX - this.pressed[0], offsetY - this.pressed[1]);
    if (type === 'pointerup' && distance <= LONGEST_CLICK) this.pick([x, y]);
    this.redraw();
  }

  private press(event: KeyboardEvent): void {
    const { key, shiftKey } = event;
    if (key === 'Escape') this.pick(undefined);
    if (!Object.hasOwn(ARROWS, key) && key !== 'Enter') return;
    event.preventDefault();
    const sides = [this.canvas.width, this.canvas.height];
    const steps = (ARROWS[key] ?? [0, 0]).map((step) => (shiftKey ? 10 * step : step));
    this.pick(this.picked?.map((x, axis) => x + steps[axis] / sides[axis]) ?? [0.5, 0.5]);
  }

  /** A trace is of one frame, so picking a pixel stops the clock. */
  private pick(at: number[] | undefined): void {
    this.picked = at?.map((x) => Math.min(Math.max(x, 0), 1));
    const [left, top] = this.picked?.map((x) => `${100 * x}%`) ?? [];
    byId('marker').hidden = !at;
    Object.assign(byId('marker').style, { left, top });
    if (at) this.play(false);
    else this.trace.close();
  }

  private async tracePicked(subject: Subject, frame: Frame): Promise<void> {
    const { picked } = this;
    if (!picked) return;
    const at = [picked[0], this.isUpward ? 1 - picked[1] : picked[1]];
    const pixel = [frame.width, frame.height].map((side, axis) => Math.min(Math.floor(at[axis] * side), side - 1));
    const trace = await this.worker('tracePixel', subject, frame, pixel).catch(({ message }: Error) => ({
      lines: [],
      outcome: message,
    }));
    if (picked === this.picked && subject === this.subject) this.trace.show(subject.source, pixel, trace);
  }

  private async draw(): Promise<void> {
    if (!this.subject) return;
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
    const frame = { width, height, values: structuredClone(this.valuesAt({ ...this.clock, width, height, pointer })) };
    const picture = await this.worker('paint', frame);
    const milliseconds = performance.now() - start;
    if (subject === this.subject) this.present(picture);
    picture.close();
    if (!this.subject) return;
    byId('frame').textContent = `${this.clock.seconds.toFixed(1)} s · ${width} × ${height}`;

    // A step finer is four times the pixels.
    const budget = this.isPlaying ? MOVING_BUDGET : STILL_BUDGET;
    const canRefine = this.coarseness > 1 && milliseconds < budget / 3.5;
    if (canRefine) this.coarseness /= 2;
    else if (milliseconds > 1.5 * budget && !this.isFirstFrame)
      this.coarseness = Math.min(COARSEST, 2 * this.coarseness);
    this.isFirstFrame = false;
    if (this.isPlaying || canRefine) return this.redraw();
    await this.tracePicked(subject, frame);
    if (this.subject) this.pane.ariaBusy = `${this.state === 'stale'}`;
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
