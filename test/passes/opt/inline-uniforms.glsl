// pass: inline-uniforms { uniforms: { 'Material.gain': 2 } }
// changes: The member has the value that the caller fixes, whatever its buffer holds.
// stage: fragment
#version 450
uniform Material { float gain; vec4 tint; };
out vec4 color;
void main() {
#ifdef AFTER
  color = tint * 2.0;
#else
  color = tint * gain;
#endif
}
