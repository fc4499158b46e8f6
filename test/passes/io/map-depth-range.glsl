// pass: map-depth-range { targetRange: 'zero-to-one' }
// changes: The depth of the position spans 0 to w in place of -w to w, whichever return the shader leaves by.
// stage: vertex
#version 330
in vec4 position;
#ifdef AFTER
#define MAPPED(p) vec4((p).xy, ((p).z + (p).w) / 2.0, (p).w)
#else
#define MAPPED(p) p
#endif
void main() {
  gl_Position = MAPPED(position);
  if (position.x < 1.0) return;
  gl_Position = MAPPED(position.wzyx);
}
