// pass: adapt-coordinates { flipY: 'fragCoord', upperLeftOrigin: true }
// changes: Rows count from the other end of the framebuffer, so vertical derivatives change their sign.
// given: { height: 4, gl_FramebufferHeight: 4 }
// stage: fragment
#version 330
in float shade;
out vec4 color;
#ifdef AFTER
uniform float height;
void main() { color = vec4(gl_FragCoord.x, height - gl_FragCoord.y, dFdx(shade), -dFdy(shade)); }
#else
void main() { color = vec4(gl_FragCoord.xy, dFdx(shade), dFdy(shade)); }
#endif
