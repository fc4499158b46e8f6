// pass: remove-prints
// changes: Nothing is printed.
// stage: compute
#version 450
#extension GL_EXT_debug_printf : require
layout(binding = 0) buffer In { uint i[4]; };
layout(binding = 1) buffer Out { uint o[4]; };
void main() {
#ifdef AFTER
#else
  debugPrintfEXT("%u", i[0]);
#endif
  o[0] = i[0];
}
