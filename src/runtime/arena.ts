/**
 * Memory for uniforms and indices, handed out in order and never overwritten until it is rewound.
 *
 * In OpenGL a draw sees the uniforms as they were when it was issued. In WebGPU every `writeBuffer` comes before the
 * commands that are still being encoded, so draws that share a buffer would all see the last values.
 */

/** `GPUBufferUsage.UNIFORM | GPUBufferUsage.INDEX | GPUBufferUsage.COPY_DST` */
const USAGE = 0x58;
const FIRST_SIZE = 2 ** 12;
const LARGEST_SIZE = 2 ** 22;

export class Arena {
  private buffer: GPUBuffer | undefined;
  private size = 0;
  private end = 0;
  private readonly alignment: number;

  constructor(
    private readonly device: GPUDevice,
    private readonly label: string,
  ) {
    this.alignment = device.limits.minUniformBufferOffsetAlignment;
  }

  upload(bytes: ArrayBuffer): { buffer: GPUBuffer; offset: number } {
    const { device, label, alignment } = this;
    let offset = Math.ceil(this.end / alignment) * alignment;
    if (!this.buffer || offset + bytes.byteLength > this.size) {
      // Unsubmitted commands may still read the full buffer, so it is left to the garbage collector.
      this.size = Math.max(Math.min(2 * this.size, LARGEST_SIZE), FIRST_SIZE, bytes.byteLength);
      this.buffer = device.createBuffer({ label, size: this.size, usage: USAGE });
      offset = 0;
    }
    device.queue.writeBuffer(this.buffer, offset, bytes);
    this.end = offset + bytes.byteLength;
    return { buffer: this.buffer, offset };
  }

  /** Reuses the buffer. This is safe once the commands that read it are submitted, as the queue orders later writes. */
  rewind(): void {
    this.end = 0;
  }
}
