/** The uniforms that Shadertoy derives from the clock and from the sizes of its textures. */
import type { TextureData } from '../bindings.js';

export interface Clock {
  /** The time of frame 0, in seconds. */
  readonly time: number;
  readonly fps: number;
}

export function sizeOf(texture: TextureData | undefined, isVolume = true): number[] {
  return texture ? [texture.width, texture.height ?? 1, (isVolume && texture.depth) || 1] : [0, 0, 0];
}

export function clockUniforms(frame: number, { time: start, fps }: Clock): Record<string, number[]> {
  const time = start + frame / fps;
  return {
    iTime: [time],
    iFrame: [frame],
    iTimeDelta: [1 / fps],
    iFrameRate: [fps],
    iSampleRate: [44100],
    // A picture does not depend on when it is made, so the day is always the first of 1970. Months count from 0.
    iDate: [1970, 0, 1, time],
  };
}
