// pass: merge-components
// changes: The colour gets the components that it lacks, from (0, 0, 0, 1). The varyings only share a variable.
// stage: vertex
#version 450
layout(location = 0) in vec4 position;
layout(location = 0) out vec2 uv;
layout(location = 0, component = 2) out float fog;
void main() {
  gl_Position = position;
  uv = position.xy;
  fog = position.z;
}
// stage: fragment
#version 450
layout(location = 0) in vec2 uv;
layout(location = 0, component = 2) in float fog;
#ifdef AFTER
layout(location = 0) out vec4 color;
void main() { color = vec4(uv, fog, 1); }
#else
layout(location = 0) out vec3 color;
void main() { color = vec3(uv, fog); }
#endif
