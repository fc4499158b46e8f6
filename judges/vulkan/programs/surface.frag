// Each kind of lookup that WebGL 2 has too, derivatives around a discard, several colours and a depth.
#version 450
layout(location = 0) in vec2 uv;
layout(location = 1) in vec4 shades[2];
layout(location = 3) in mat2 frame;
layout(location = 5) flat in int joint;
layout(constant_id = 0) const int TAPS = 3;
layout(binding = 1) uniform sampler2D albedo;
layout(binding = 2) uniform sampler2DArray layers;
layout(binding = 3) uniform samplerCube sky;
layout(binding = 4) uniform sampler2DShadow shadow;
layout(binding = 5) uniform texture3D volume;
layout(binding = 6) uniform sampler how;
layout(push_constant) uniform Material { vec4 tint; float cutoff; int mode; } material;
layout(location = 0) out vec4 color;
layout(location = 1) out vec4 lookups;
layout(location = 2) out vec4 slopes;

vec4 blur(sampler2D image, vec2 at) {
  vec4 sum = vec4(0.0);
  for (int i = 0; i < TAPS; i++) sum += textureLod(image, at + 0.1 * float(i), float(i));
  return sum / float(TAPS);
}

void main() {
  vec2 turned = frame * uv;
  color = texture(albedo, turned, 1.0) * shades[joint & 1] + blur(albedo, uv);
  lookups = textureOffset(layers, vec3(uv, 2.0), ivec2(1, -2)) + textureGrad(sky, vec3(turned - 0.5, 0.3), vec3(0.1), vec3(0.2));
  lookups += textureProj(shadow, vec4(uv, 0.4 * uv.x, 0.9)) + texture(sampler3D(volume, how), uv.xyx);
  lookups.xy += texelFetch(albedo, ivec2(gl_FragCoord.xy) % textureSize(albedo, 1), 1).zw;
  slopes = vec4(dFdx(turned), dFdy(turned.x), fwidth(uv.y)) * 16.0;
  switch (material.mode + joint % 2) {
    case 1: color *= material.tint;
    case 2: color.a = gl_FrontFacing ? 0.25 : 0.5; break;
    default: color = color.bgra;
  }
  if (distance(uv, vec2(0.5)) < 0.25 * material.cutoff) discard;
  gl_FragDepth = gl_FragCoord.z * uv.x;
}
