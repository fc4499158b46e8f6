// Replaces each number with the sum of those up to it, within each run of 64.

const SIZE = 64u;

@group(0) @binding(0) var<storage, read_write> numbers: array<u32>;

var<workgroup> sums: array<u32, SIZE>;

@compute @workgroup_size(SIZE)
fn main(@builtin(global_invocation_id) id: vec3u, @builtin(local_invocation_index) index: u32) {
  let isInside = id.x < arrayLength(&numbers);
  var sum = select(0, numbers[id.x], isInside);
  for (var stride = 1u; stride < SIZE; stride *= 2) {
    sums[index] = sum;
    workgroupBarrier();
    if index >= stride {
      sum += sums[index - stride];
    }
    // Move this barrier into the `if` to see how tepui explains a uniformity error.
    workgroupBarrier();
  }
  if isInside {
    numbers[id.x] = sum;
  }
}
