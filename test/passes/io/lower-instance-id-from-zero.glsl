// pass: lower-instance-id { countsFrom: 'zero' }
// The shader reads the base, so it counts without the option.
// stage: vertex
#version 460
void main() { gl_Position = vec4(gl_InstanceIndex, gl_BaseInstance, 0, 1); }
