#version 300 es
#extension GL_EXT_shader_non_constant_global_initializers : enable
#pragma optimize(on)
#include "common"
#define CAT(a, b) a ## b
#define VEC(n) CAT(vec, n)
#define TWICE(x) ((x) + \
  (x))
#define APPLY(f, x) f(x)
#define EMPTY
#define COUNT 3
#if defined(GL_ES) && __VERSION__ >= 300 || COUNT << 2 == 0x0c
precision highp float;
#elif !defined EMPTY
#error "no"
#else
precision mediump float;
#endif
#ifndef MODE
#define MODE (COUNT % 2 - -1)
#endif
#line 40 2
out VEC(4) color; /* a comment
over two lines */
uniform float __proto__, constructor[COUNT]; // names of JavaScript
void main() {
#ifdef EMPTY
  color = VEC(4)(APPLY(TWICE, __proto__), constructor[MODE], __LINE__, __FILE__) EMPTY;
#endif
#undef COUNT
  color.x += HALF(color.y);
}
