/** Converts the runner's textures and samplers to WebGPU objects. */
import type { Level, Sampler } from '../../cpu/texture.js';
import type { SamplerBinding, TextureBinding } from '../../reflect/reflection.js';
import { depthsOf } from '../texels.js';
import { Unsupported } from '../verdict.js';

/** The texture format for each sample type: RGBA bytes, or a single 16-bit channel for depth. */
const FORMATS: Record<GPUTextureSampleType, GPUTextureFormat> = {
  float: 'rgba8unorm',
  'unfilterable-float': 'rgba8unorm',
  uint: 'rgba8uint',
  sint: 'rgba8sint',
  depth: 'depth16unorm',
};

/** Creates and fills a texture. `levels` must hold RGBA bytes. */
export function uploadTexture(
  device: GPUDevice,
  binding: Pick<TextureBinding, 'texture'>,
  levels: readonly Level[],
): GPUTexture {
  const { sampleType, viewDimension, multisampled } = binding.texture;
  if (multisampled) throw new Unsupported('a multisampled texture');
  const sizeOf = ({ width, height, depth }: Level): number[] => [width, height, depth];
  const texture = device.createTexture({
    size: sizeOf(levels[0]),
    dimension: viewDimension === '3d' || viewDimension === '1d' ? viewDimension : '2d',
    format: FORMATS[sampleType],
    mipLevelCount: levels.length,
    usage: GPUTextureUsage.TEXTURE_BINDING | GPUTextureUsage.COPY_DST,
  });
  for (const [mipLevel, level] of levels.entries()) {
    const { height, depth, data } = level;
    const texels = sampleType === 'depth' ? depthsOf(data) : new Uint8Array(data);
    const layout = { bytesPerRow: texels.byteLength / (height * depth), rowsPerImage: height };
    device.queue.writeTexture({ texture, mipLevel }, texels, layout, sizeOf(level));
  }
  return texture;
}

/**
 * Converts a wrap mode. WebGPU has no border colour, so this clamps to the edge instead, and a test that samples
 * outside the texture fails.
 */
function addressMode(wrap: Sampler['wrap'][number]): GPUAddressMode {
  return wrap === 'repeat' || wrap === 'mirror-repeat' ? wrap : 'clamp-to-edge';
}

export function createSampler(device: GPUDevice, binding: SamplerBinding, sampler: Sampler): GPUSampler {
  const { magFilter, minFilter, mipmapFilter, wrap, compare, lodBias } = sampler;
  if (lodBias !== 0) throw new Unsupported("a sampler's level-of-detail bias, which WebGPU lacks");
  const [addressModeU, addressModeV, addressModeW] = wrap.map(addressMode);
  // A limit of 0 would never minify, and one below a half still rounds to the first level.
  const mipmaps: GPUSamplerDescriptor = mipmapFilter === 'none' ? { lodMaxClamp: 0.25 } : { mipmapFilter };
  return device.createSampler({
    addressModeU,
    addressModeV,
    addressModeW,
    ...(binding.sampler.type !== 'non-filtering' && { magFilter, minFilter, ...mipmaps }),
    ...(binding.sampler.type === 'comparison' && { compare }),
  });
}
