// Blocks of inputs, interpolation, the fragment's built-ins, demotion, printing and non-uniform indices.
#version 460
#extension GL_EXT_debug_printf : require
#extension GL_EXT_demote_to_helper_invocation : require
#extension GL_EXT_multiview : require
#extension GL_EXT_nonuniform_qualifier : require
#extension GL_EXT_shader_explicit_arithmetic_types_float16 : require
layout(early_fragment_tests) in;
struct Pair { vec2 a; mat2 b; };
layout(location = 0) in Surface { sample vec2 uv; layout(location = 4) flat dvec3 far; noperspective Pair pair; } surface;
layout(location = 1, component = 2) centroid in float shade;
layout(location = 2) flat in int which;
layout(location = 3) in f16vec2 small;
layout(binding = 0) uniform texture2D maps[];
layout(binding = 1) uniform sampler how;
layout(binding = 2) uniform Tint { vec4 tint; } tints[4];
layout(binding = 3) buffer Log { uint count; uint entries[]; } logs[];
layout(push_constant) uniform Push { layout(offset = 16) bool on; float16_t gain; };
layout(location = 0, index = 0) out vec4 color;
layout(location = 0, index = 1) out vec4 blend;
layout(depth_less) out float gl_FragDepth;

void main() {
  Pair pair = surface.pair;
  if (shade < 0.0) demote;
  color = texture(sampler2D(maps[nonuniformEXT(which)], how), pair.b * pair.a) * tints[nonuniformEXT(which)].tint;
  if (!helperInvocationEXT()) logs[nonuniformEXT(which)].entries[atomicAdd(logs[0].count, 1u)] = logs[which].entries.length();
  blend = vec4(interpolateAtOffset(surface.uv, vec2(small)), interpolateAtSample(shade, 1), dFdxFine(float(surface.far.z)));
  for (int k = 0; k < which; k++, color.a = on ? float(gain) : 0.0) if (k == gl_ViewIndex + gl_Layer + gl_ViewportIndex) discard;
  debugPrintfEXT("at %v2f: %d", gl_SamplePosition + gl_PointCoord, gl_PrimitiveID);
  gl_SampleMask[0] = gl_SampleMaskIn[0] & int(gl_FrontFacing);
  gl_FragDepth = gl_FragCoord.z * gl_ClipDistance[1];
}
