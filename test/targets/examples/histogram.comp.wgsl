@id(0) override BINS: u32 = 16u;

struct Samples {
  samples: array<f32>,
}

struct Range {
  low: f32,
  high: f32,
}

struct Histogram {
  counts: array<atomic<u32>>,
}

@group(0) @binding(99) var<uniform> range: Range;
@group(0) @binding(0) var<storage, read> samples: Samples;
@group(0) @binding(1) var<storage, read_write> histogram: Histogram;
var<workgroup> tally: array<atomic<u32>, BINS>;

@compute @workgroup_size(64)
fn main(
  @builtin(local_invocation_index) localInvocationIndex: u32,
  @builtin(global_invocation_id) globalInvocationID: vec3u,
) {
  for (var bin = localInvocationIndex; bin < BINS; bin += 64u) {
    atomicStore(&tally[bin], 0u);
  }
  workgroupBarrier();
  if globalInvocationID.x < arrayLength(&samples.samples) {
    let position = (samples.samples[globalInvocationID.x] - range.low) / (range.high - range.low);
    atomicAdd(&tally[min(u32(max(position, 0.0) * f32(BINS)), BINS - 1u)], 1u);
  }
  workgroupBarrier();
  for (var bin = localInvocationIndex; bin < BINS; bin += 64u) {
    atomicAdd(&histogram.counts[bin], atomicLoad(&tally[bin]));
  }
}
