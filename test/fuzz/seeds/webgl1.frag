#extension GL_OES_standard_derivatives : enable
#extension GL_EXT_shader_texture_lod : enable
precision mediump float;
struct Light { lowp vec3 color; highp vec3 at; bool on; };
uniform Light lights[2];
uniform sampler2D albedo;
uniform samplerCube sky;
uniform ivec2 mode;
varying vec2 uv;
varying highp vec3 normal;
const mat2 TURN = mat2(0.8, 0.6, -0.6, 0.8);
float total = 0.0;
vec4 fetch(sampler2D map, vec2 at) { return texture2D(map, at * TURN, 0.5); }
float shade(Light light, inout vec3 sum) {
  if (!light.on) return 0.0;
  sum += light.color * max(dot(normalize(normal), light.at), 0.0);
  return total++;
}
void main() {
  vec3 sum;
  for (int i = 0; i < 2; i++) shade(lights[i], sum);
  vec4 base = mode.x > 1 ? fetch(albedo, uv) : textureCubeLodEXT(sky, reflect(normal, sum), 2.0);
  if (base.a < fwidth(uv.x) || gl_FrontFacing ^^ mode.y == 0) discard;
  gl_FragColor = vec4(pow(sum, vec3(2.2)) / total, smoothstep(0.0, 1.0, gl_FragCoord.z)) * base;
}
