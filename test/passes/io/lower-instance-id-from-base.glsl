// pass: lower-instance-id { countsFrom: 'base', baseInstance: true }
// The base is subtracted from the target's count.
// stage: vertex
#version 330
void main() { gl_Position = vec4(gl_InstanceID); }
