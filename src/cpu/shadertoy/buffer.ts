/** The float texture that a buffer pass or the Cubemap pass draws to, and that feeds back into later frames. */
import type { TextureData } from '../bindings.js';
import { mipmapsOf } from '../mipmaps.js';
import type { Picture } from '../render.js';
import type { TexelArray } from '../texture.js';

export function pictureOf(width: number, height: number, data: TexelArray): Picture {
  return { width, height, data, attachments: [data], depth: undefined };
}

/**
 * Two textures that take turns, so that a pass reads its last result while it draws the next. As on the site, a pixel
 * that is discarded therefore keeps its value of two frames ago. Each has its bottom row first, and starts as zeros.
 */
export class FeedbackBuffer {
  private front: Float32Array;
  private back: Float32Array | undefined;
  private mipmaps: TexelArray[] | undefined;

  constructor(
    readonly width: number,
    readonly height: number,
    /** Six for a cube, and otherwise one. */
    readonly faces: number,
  ) {
    this.front = new Float32Array(4 * width * height * faces);
  }

  /** Returns what was drawn last. */
  texture(hasMipmaps = false): TextureData {
    const texture = { width: this.width, height: this.height, depth: this.faces, data: this.front };
    if (!hasMipmaps) return texture;
    this.mipmaps ??= mipmapsOf(texture);
    return { ...texture, mipmaps: this.mipmaps };
  }

  /** Returns the picture to draw a face to. `swap` makes it visible. */
  target(face: number): Picture {
    this.back ??= new Float32Array(this.front.length);
    const length = this.back.length / this.faces;
    return pictureOf(this.width, this.height, this.back.subarray(face * length, (face + 1) * length));
  }

  /** Lets one frame be drawn for the time being. Returns a function that takes it back from both textures. */
  checkpoint(): () => void {
    const { front, back, mipmaps } = this;
    this.back = back?.slice();
    return () => Object.assign(this, { front, back, mipmaps });
  }

  swap(): void {
    [this.front, this.back] = [this.back ?? this.front, this.front];
    this.mipmaps = undefined;
  }
}
