requires readonly_and_readwrite_storage_textures;
diagnostic(warning, derivative_uniformity);

@compute @workgroup_size(width, 2)
fn gather(@builtin(global_invocation_id) id: vec3u, @builtin(local_invocation_index) lane: u32) {
  tile[lane] = particles.list[id.x].mass * gain;
  if lane == 0 { shared_count = arrayLength(&particles.list); }
  workgroupBarrier();
  let count = workgroupUniformLoad(&shared_count);
  var total = 0.0;
  for (var i = 0u; i < min(count, 8); i++) {
    total += tile[i] * WEIGHTS[i % 3];
    storageBarrier();
  }
  let particle = &particles.list[id.x];
  advance(particle, total);
  let old = atomicAdd(&particles.moved, 1);
  let swap = atomicCompareExchangeWeak(&lock, 0, i32(old));
  if (swap.exchanged && swap.old_value != 3) || false { particle.cell.x = old; }
  textureStore(field, id.xy, textureLoad(field, id.xy) + vec4(total));
}

@compute @workgroup_size(64)
fn scramble(@builtin(workgroup_id) group: vec3u) {
  var bits = vec3u(seed, group.yx);
  var n = bitcast<i32>(bits.x);
  loop {
    let step = n / i32(bits.y) + n % 7;
    if step == 2 { continue; }
    bits.xy = bits.zx << vec2(3u, bits.y);
    bits ^= extractBits(bits, 4, 9) | countOneBits(~bits);
    continuing {
      n -= step >> 1;
      break if n <= 0;
    }
  }
  switch n {
    case 0, LAST: { bits.z = pack2x16float(modf(vec2f(bits.xy)).fract); }
    case 1, default { bits[n] = u32(frexp(f32(n)).exp); }
    case -3 { return; }
  }
  while bits.x > 9 { bits.x /= 3; }
  _ = &tile;
  particles.list[group.z].cell = select(bits.xy, bits.zz, bits.xy < vec2u(LAST));
}

fn advance(particle: ptr<storage, Particle, read_write>, force: Real) {
  var moved = (*particle).position;
  nudge(&moved, settings.turn * vec3(force, 1, settings.step));
  particle.position = clamp(moved, vec3(-4), vec3(4.5));
}

fn nudge(point: ptr<function, vec3f>, by: vec3f) {
  *point += by / length(by);
}

struct Particle {
  position: vec3f,
  @size(8) mass: Real,
  @align(16) cell: vec2u,
}

struct Particles {
  moved: atomic<u32>,
  list: array<Particle>,
}

struct Settings { turn: mat3x3f, step: f32 }

alias Real = f32;
const WEIGHTS = array(0.25, 0.5, 1 / 4.0);
const LAST = 1 << 3;
const_assert LAST > 2;

@id(3) override width = 4u;
override gain: f32 = f32(width) * 0.5;

var<private> seed: u32 = 0x9e37u;
var<workgroup> tile: array<f32, width * 2>;
var<workgroup> shared_count: u32;
var<workgroup> lock: atomic<i32>;
@group(0) @binding(0) var<storage, read_write> particles: Particles;
@group(0) @binding(1) var<uniform> settings: Settings;
@group(1) @binding(0) var field: texture_storage_2d<r32float, read_write>;
