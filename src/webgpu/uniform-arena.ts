/**
 * Memory for uniforms, handed out in order and never overwritten until it is rewound.
 *
 * In OpenGL a draw sees the uniforms as they were when it was issued. In WebGPU every `writeBuffer` comes before the
 * commands that are still being encoded, so draws that share a buffer would all see the last values.
 */
import { alignUp } from '../ir/layout.js';

/** `GPUBufferUsage.UNIFORM | GPUBufferUsage.COPY_DST` */
const USAGE = 0x48;
const FIRST_SIZE = 2 ** 12;
const LARGEST_SIZE = 2 ** 22;

export class UniformArena {
  private buffer: GPUBuffer | undefined;
  private end = 0;

  constructor(
    private readonly device: GPUDevice,
    private readonly label: string,
  ) {}

  upload(bytes: DataView<ArrayBuffer>): { buffer: GPUBuffer; offset: number } {
    const { device, label } = this;
    let offset = alignUp(this.end, device.limits.minUniformBufferOffsetAlignment);
    if (!this.buffer || offset + bytes.byteLength > this.buffer.size) {
      // Unsubmitted commands may still read the full buffer, so it is left to the garbage collector.
      const doubled = this.buffer ? Math.min(2 * this.buffer.size, LARGEST_SIZE) : FIRST_SIZE;
      this.buffer = device.createBuffer({ label, size: Math.max(doubled, bytes.byteLength), usage: USAGE });
      offset = 0;
    }
    device.queue.writeBuffer(this.buffer, offset, bytes.buffer);
    this.end = offset + bytes.byteLength;
    return { buffer: this.buffer, offset };
  }

  /** Reuses the buffer. This is safe once the commands that read it are submitted, as the queue orders later writes. */
  rewind(): void {
    this.end = 0;
  }
}
