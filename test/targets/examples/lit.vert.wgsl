struct VertexOutput {
  @location(13) frontColor: vec4f,
  @builtin(position) position: vec4f,
  @location(0) texCoord_0: vec4f,
}

struct Uniforms {
  toLight: vec3f,
  gl_NormalMatrix: mat3x3f,
  gl_ModelViewProjectionMatrix: mat4x4f,
}

@group(0) @binding(50) var<uniform> uniforms: Uniforms;

@vertex
fn main(
  @location(0) normal: vec3f,
  @location(1) color: vec4f,
  @location(2) multiTexCoord0: vec4f,
  @location(3) vertex: vec4f,
) -> VertexOutput {
  var out: VertexOutput;
  let diffuse = max(dot(normalize(uniforms.gl_NormalMatrix * normal), uniforms.toLight), 0.0);
  let gl_FrontColor = vec4f(color.xyz * diffuse, color.w);
  let gl_Position = uniforms.gl_ModelViewProjectionMatrix * vertex;
  out.frontColor = saturate(gl_FrontColor);
  out.position = vec4f(gl_Position.xy, (gl_Position.z + gl_Position.w) * 0.5, gl_Position.w);
  out.texCoord_0 = multiTexCoord0;
  return out;
}
