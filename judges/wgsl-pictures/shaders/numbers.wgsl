// Operations at the edges that WGSL defines and GLSL ES does not, and those that GLSL ES lacks. Each pixel takes one pair.
const EDGES = array(0, 1, -1, 2, -7, 31, 32, 33, 255, -32768, 0x01020304, -0x7f808183, 0x7fffffff, -0x7fffffff - 1, 12, 5);

struct Colors { @location(0) division: vec4f, @location(1) bits: vec4f, @location(2) packed: vec4f, @location(3) floats: vec4f }

// Any wrong bit then changes the colour by more than the tolerance.
fn digest(words: vec4u) -> vec4f { return vec4f(words % 97); }

@fragment fn show(@builtin(position) at: vec4f) -> Colors {
  let a = EDGES[u32(at.x) % 16];
  let b = EDGES[u32(at.y) % 16];
  let x = u32(a);
  let y = u32(b);
  let large = f32(a) * select(1, 4.5, at.x > 16);
  let parts = frexp(f32(a % 256) + 0.25);
  return Colors(
    digest(vec4(u32(a / b), u32(a % b), x / y + x % y, (x << y) + u32(a >> y))),
    digest(vec4(
      u32(extractBits(a, y % 40, x % 40)),
      insertBits(x, ~x, y % 40, 9),
      countLeadingZeros(x) + 33 * countTrailingZeros(y),
      u32(firstLeadingBit(a)) + 33 * firstTrailingBit(y))),
    digest(vec4(
      u32(dot4I8Packed(x, y)) + dot4U8Packed(x, y),
      pack4xI8Clamp(vec4(a, b, -b, 3)),
      u32(unpack4xI8(x)[y % 4]),
      pack4x8snorm(unpack4x8snorm(x)))),
    vec4(digest(vec4(u32(large), u32(i32(large)), u32(parts.exp), 0)).xyz, ldexp(parts.fract, b % 4) + modf(f32(b % 16) / 4).fract));
}
