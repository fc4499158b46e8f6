/** Inputs for the corpus's compute shaders that use barriers. Each is a small job that the shader's own host could give. */
import type { Bindings, LoadOptions } from '../../src/cpu/index.js';

export interface Job extends Pick<LoadOptions, 'specialization'>, Pick<Bindings, 'uniforms' | 'textures'> {
  /** From the corpus folder. */
  readonly path: string;
  readonly groups: readonly number[];
  /** The bindings of storage buffers that start at zero, and of those that hold floats. */
  readonly zeros: readonly number[];
  readonly floats?: readonly number[];
  /** The barriers without which this job has no race, by line, each with the reason. */
  readonly spare?: Readonly<Record<number, string>>;
  /** The races that the shader has as it stands, by their two lines, each with the reason that it is real. */
  readonly real?: Readonly<Record<string, string>>;
}

const image = (side: number): { width: number; height: number; data: Float32Array } => ({
  width: side,
  height: side,
  data: Float32Array.from({ length: 4 * side * side }, (_, i) => ((i * 37) % 101) / 101),
});

const SWAP = 'both invocations of a pair read both elements while one swaps them, though the other drops what it read';

const ROWS = { ne0: 300, ne1: 2, ne2: 1 };
const STRIDES = { stride_src1: 300, stride_src2: 600, stride_src3: 600 };
const OUTPUT_STRIDES = { stride_dst1: 300, stride_dst2: 600, stride_dst3: 600 };

/** The uniforms of TensorFlow.js for the product of an m by k matrix and a k by n one. */
const product = (m: number, k: number, n: number): Job['uniforms'] => ({
  ...{ aShape: [1, m, k], aShapeStrides: [m * k, k], bShape: [1, k, n], bShapeStrides: [k * n, n] },
  ...{ outShape: [1, m, n], outShapeStrides: [m * n, n], dimAOuter: m, dimBOuter: n, dimInner: k },
});

export const JOBS: readonly Job[] = [
  {
    path: 'real/piet-gpu/prefix.comp',
    groups: [2],
    zeros: [0, 1, 2],
    spare: { 147: 'needed only by a second look back', 187: 'not reached', 189: 'not reached' },
  },
  { path: 'real/piet-gpu/prefix_reduce.comp', groups: [2], zeros: [0, 1] },
  { path: 'real/piet-gpu/prefix_scan.comp', groups: [2], zeros: [0, 1] },
  { path: 'real/piet-gpu/pathtag_reduce.comp', groups: [2], zeros: [1, 2, 3] },
  { path: 'real/piet-gpu/pathtag_scan.comp', groups: [2], zeros: [0, 1] },
  { path: 'real/piet-gpu/draw_reduce.comp', groups: [2], zeros: [1, 2, 3] },
  { path: 'real/piet-gpu/draw_scan.comp', groups: [2], zeros: [0, 1] },
  {
    path: 'real/sascha-vulkan/computenbody-particle_calculate.comp',
    ...{ groups: [1], zeros: [], floats: [0], specialization: { SHARED_DATA_SIZE: 256 } },
    uniforms: { deltaT: 0.1, particleCount: 512, gravity: 1, power: 0.75, soften: 0.05 },
  },
  {
    path: 'real/ggml/norm_f32.comp',
    ...{ groups: [2], zeros: [1], floats: [0] },
    uniforms: {
      ne00: 600,
      ne01: 2,
      ne02: 1,
      ne03: 1,
      nb00: 1,
      nb01: 600,
      ne10: 600,
      ne11: 2,
      ne12: 1,
      nb10: 1,
      nb11: 600,
      param1: 1e-5,
    },
  },
  {
    path: 'real/ggml/soft_max_f32.comp',
    ...{ groups: [2], zeros: [3], floats: [0, 1, 2] },
    uniforms: { KX: 100, ne00: 100, ne01: 2, ne02: 1, ne12: 1, ne13: 1, scale: 1, nrows_x: 2 },
  },
  {
    path: 'real/ggml/cumsum_f32.comp',
    ...{ groups: [1], zeros: [1], floats: [0] },
    uniforms: { n_cols: 1100, ne01: 1, ne02: 1, ne0_12mp: 1, ne0_1mp: 1 },
  },
  { path: 'real/ggml/argmax_f32.comp', groups: [2], zeros: [1], floats: [0], uniforms: { KX: 100, KY: 2 } },
  {
    path: 'real/ggml/argsort_f32.comp',
    ...{ groups: [1, 2], zeros: [2], floats: [0], specialization: { BLOCK_SIZE: 64, NCOLS_PADDED_LOG2: 6 } },
    uniforms: { ncols: 50, ncols_padded: 64, ncols_padded_log2: 6, nrows: 2 },
    real: { '499 505': SWAP, '498 506': SWAP },
  },
  { path: 'real/ggml/group_norm_f32.comp', groups: [2], zeros: [1], floats: [0], uniforms: { KX: 600, param1: 1e-5 } },
  {
    path: 'real/ggml/rwkv_wkv6_f32.comp',
    groups: [2],
    zeros: [6],
    floats: [0, 1, 2, 3, 4, 5],
    spare: { 44: 'no access comes before it', 46: 'line 52 follows with no access between' },
    uniforms: { B: 1, T: 2, C: 128, H: 2 },
  },
  {
    path: 'real/ggml/rwkv_wkv7_f32.comp',
    groups: [2],
    zeros: [7],
    floats: [0, 1, 2, 3, 4, 5, 6],
    uniforms: { B: 1, T: 2, C: 128, H: 2 },
  },
  {
    path: 'real/ggml/matmul_f32_f32_fp32.comp',
    ...{ groups: [1], zeros: [2], floats: [0, 1] },
    uniforms: {
      ...{ M: 64, N: 64, K: 48, stride_a: 48, stride_b: 48, stride_d: 64, num_batches: 1, k_split: 48 },
      ...{ ne02: 1, ne12: 1, broadcast2: 1, broadcast3: 1 },
    },
  },
  {
    path: 'real/ggml/mul_mat_vec_nc_f16_f32.comp',
    ...{ groups: [1, 2], zeros: [0, 2, 3, 4], floats: [1] },
    uniforms: { ncols_x: 100, nrows_x: 2, row_stride_x: 100, channel_x_divisor: 1, ne12: 1 },
  },
  {
    path: 'real/ggml/fa_split_k_reduce.comp',
    ...{ groups: [2], zeros: [2], floats: [0, 1] },
    uniforms: { D: 32, ne1: 2, ne2: 1, ne3: 1, k_num: 4 },
  },
  {
    path: 'real/nis/sharpen.comp',
    ...{ groups: [1], zeros: [], textures: { in_texture: image(32), out_texture: image(32) } },
    uniforms: { kSrcNormX: 1 / 32, kSrcNormY: 1 / 32, kDstNormX: 1 / 32, kDstNormY: 1 / 32, kEps: 0.004 },
  },
  {
    path: 'real/fsr2/compute_luminance_pyramid.comp',
    ...{ groups: [2], zeros: [] },
    uniforms: {
      iRenderSize: [128, 64],
      mips: 7,
      numWorkGroups: 2,
      renderSize: [128, 64],
      iLumaMipLevelToUse: 4,
      fPreExposure: 1,
    },
    textures: {
      ...{ r_input_color_jittered: image(128), rw_img_mip_shading_change: image(64), rw_img_mip_5: image(64) },
      ...{ rw_auto_exposure: image(1), rw_spd_global_atomic: { width: 1, data: new Uint32Array(1) } },
    },
    real: {
      '1854 1854': 'all invocations of the last workgroup store 0 to the counter',
      '1849 1854': 'only barrier(), which does not order images, lies between the count and its reset',
      '1837 1826': 'the last workgroup reads what the others stored, and none has called memoryBarrierImage()',
    },
  },
  {
    path: 'real/ggml/cpy_transpose_16.comp',
    ...{ groups: [1, 2], zeros: [0, 1] },
    uniforms: {
      ...{ ne: 4096, ne00: 64, ne01: 64, ne02: 1, ne03: 1, nb00: 64, nb01: 1, nb02: 4096, nb03: 4096 },
      ...{ ne10: 64, ne11: 64, ne12: 1, ne13: 1, nb10: 1, nb11: 64, nb12: 4096, nb13: 4096 },
    },
  },
  { path: 'wgsl/ggml/sum_rows.wgsl', groups: [2], zeros: [1], floats: [0], uniforms: { ...ROWS, ...STRIDES } },
  {
    path: 'wgsl/ggml/row_norm.wgsl',
    groups: [2],
    zeros: [1],
    floats: [0],
    uniforms: { ...ROWS, ...STRIDES, ...OUTPUT_STRIDES },
  },
  { path: 'wgsl/ggml/argmax.wgsl', groups: [2], zeros: [1], floats: [0], uniforms: { ne0: 600 } },
  {
    path: 'wgsl/ggml/argsort.wgsl',
    ...{ groups: [2], zeros: [1], floats: [0] },
    uniforms: { ...ROWS, ...STRIDES, ...OUTPUT_STRIDES, src_ne0: 100, ne0: 100, top_k: 100, npr: 1, nrows: 2 },
  },
  {
    path: 'wgsl/ggml/soft_max.wgsl',
    ...{ groups: [2], zeros: [3], floats: [0, 1, 2] },
    uniforms: { ...ROWS, ...OUTPUT_STRIDES, stride_src01: 300, ne12: 1, ne13: 1, scale: 1 },
  },
  { path: 'wgsl/vello/pathtag_reduce.wgsl', groups: [2], zeros: [1, 2] },
  { path: 'wgsl/vello/pathtag_reduce2.wgsl', groups: [2], zeros: [0, 1] },
  { path: 'wgsl/vello/pathtag_scan_small.wgsl', groups: [2], zeros: [1, 2, 3] },
  { path: 'wgsl/vello/pathtag_scan1.wgsl', groups: [2], zeros: [0, 1, 2] },
  { path: 'wgsl/vello/draw_reduce.wgsl', groups: [2], zeros: [1, 2], uniforms: { n_drawobj: 512 } },
  { path: 'wgsl/vello/backdrop.wgsl', groups: [2], zeros: [1], uniforms: { width_in_tiles: 64 } },
  {
    path: 'wgsl/tfjs/mean-1.comp.wgsl',
    ...{ groups: [2], zeros: [0], floats: [1] },
    uniforms: { outShape: 2, size: 2, reduceSize: 100 },
  },
  {
    path: 'wgsl/tfjs/argmax-0.comp.wgsl',
    ...{ groups: [2], zeros: [0], floats: [1] },
    uniforms: { xShape: [2, 100], xShapeStrides: 100, outShape: 2, size: 2 },
  },
  {
    path: 'wgsl/tfjs/softmax-0.comp.wgsl',
    ...{ groups: [2], zeros: [0], floats: [1] },
    uniforms: { logitsShape: [2, 100], logitsShapeStrides: 100, outShape: [2, 100], outShapeStrides: 100 },
  },
  { path: 'wgsl/tfjs/matmul_vec4-0.comp.wgsl', groups: [2], zeros: [0], floats: [1, 2], uniforms: product(32, 64, 64) },
  {
    path: 'wgsl/tfjs/matmul_small-0.comp.wgsl',
    groups: [1, 2],
    zeros: [0],
    floats: [1, 2],
    uniforms: product(1, 300, 2),
  },
  { path: 'wgsl/tfjs/matmul_odd-0.comp.wgsl', groups: [1], zeros: [0], floats: [1, 2], uniforms: product(17, 41, 19) },
  {
    path: 'wgsl/webgpu-samples/imageBlur-blur.wgsl',
    ...{ groups: [2, 2], zeros: [], uniforms: { filterDim: 3, blockDim: 126 } },
    textures: { inputTex: image(160), outputTex: image(160) },
  },
  {
    path: 'wgsl/gpu-prefix-sums/csdl.wgsl',
    ...{ groups: [3], zeros: [1, 2, 3, 4], uniforms: { size: 12288, vec_size: 3072, thread_blocks: 3 } },
    spare: { 124: 'in subgroups of 32, line 142 follows with no access between', 142: 'likewise, after line 124' },
  },
  {
    path: 'wgsl/webgpufundamentals/compute-shaders-histogram-4ch-optimized-16x16.wgsl',
    ...{ groups: [2, 2], zeros: [0], textures: { ourTexture: image(32) } },
    real: { '35 35': 'line 31 takes a chunk to be 256 texels wide, not 16, so two workgroups share one' },
    spare: { 29: 'needed, but between atomics, which do not race' },
  },
];
