/** The worker. The page starts two: one compiles, and the other runs the shader. */
import { compileAll, tracePasses } from './compile.js';
import { dispatch } from './compute.js';
import { cpuPainter } from './cpu.js';
import type { Frame, Painter, Subject } from './painter.js';
import { tracePixel } from './trace.js';
import { webGlPainter } from './webgl.js';
import { webGpuPainter } from './webgpu.js';

const PAINTERS = { webgpu: webGpuPainter, webgl: webGlPainter, cpu: cpuPainter };

export type Backend = keyof typeof PAINTERS;

let painter: Painter | undefined;

const FUNCTIONS = {
  compileAll,
  tracePasses,
  tracePixel,
  dispatch,
  async backends(): Promise<Record<Backend, boolean>> {
    const adapter = await navigator.gpu?.requestAdapter().catch(() => null);
    return { webgpu: !!adapter, webgl: !!new OffscreenCanvas(1, 1).getContext('webgl2'), cpu: true };
  },
  async load(backend: Backend, subject: Subject): Promise<void> {
    painter?.dispose?.();
    painter = undefined;
    painter = await PAINTERS[backend](subject);
  },
  paint: (frame: Frame) => (painter as Painter).paint(frame),
};

export type Functions = typeof FUNCTIONS;

interface Call {
  id: number;
  name: keyof Functions;
  args: unknown[];
}

export interface Reply {
  id: number;
  result?: unknown;
  error?: string;
}

self.onmessage = async ({ data: { id, name, args } }: MessageEvent<Call>) => {
  try {
    const result: unknown = await (FUNCTIONS[name] as (...args: unknown[]) => unknown)(...args);
    postMessage({ id, result }, { transfer: result instanceof ImageBitmap ? [result] : [] });
  } catch (error) {
    postMessage({ id, error: (error as Error).message });
  }
};
