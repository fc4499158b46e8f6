// pass: fold-modifiers { subtractsByAdding: true, accepts: (_, operand) => operand === 1 }
// Only the second operand takes modifiers here, and a subtraction becomes an addition.
// stage: fragment
#version 450
layout(location = 0) in vec4 v;
layout(location = 0) out vec4 color;
void main() { color = vec4(v.x - v.y, v.x - (-v.z), abs(v.x) * abs(v.w), 1.0); }
