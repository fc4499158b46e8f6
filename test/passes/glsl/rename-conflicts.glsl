// pass: rename-conflicts { dialect: 'vulkan' }
// Two blocks of one name at different bindings get different names, and those with a member in common get instance names.
// stage: vertex
#version 450
layout(binding = 0) uniform Data { vec4 shift; } data;
layout(binding = 2) uniform Early { float scale; };
void main() { gl_Position = data.shift * scale; }
// stage: fragment
#version 450
layout(binding = 1) uniform Data { vec3 tint; } data;
layout(binding = 3) uniform Late { float scale; };
layout(location = 0) out vec4 color;
void main() { color = vec4(data.tint, scale); }
