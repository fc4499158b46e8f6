#version 450
#extension GL_KHR_cooperative_matrix : require
#extension GL_KHR_memory_scope_semantics : require
#extension GL_EXT_shader_explicit_arithmetic_types : require

// The defaults are sizes that no device has, so a compiler that took them for final would not get through.
layout(constant_id = 0) const int SIZE = 3;
layout(constant_id = 1) const uint HALF = 3;
layout(constant_id = 2) const bool TRANSPOSED = false;
layout(local_size_x = 8) in;

layout(binding = 0) readonly buffer Inputs { int8_t bytes[128]; float16_t halves[128]; };
layout(binding = 1) buffer Outputs { int words[]; };

const uint DEPTH = 2 * HALF;
const int BY_ROWS = gl_CooperativeMatrixLayoutRowMajor;
const int ORDER = TRANSPOSED ? gl_CooperativeMatrixLayoutColumnMajor : BY_ROWS;

#define A(T) coopmat<T, gl_ScopeSubgroup, SIZE, DEPTH, gl_MatrixUseA>
#define B(T) coopmat<T, gl_ScopeSubgroup, DEPTH, SIZE, gl_MatrixUseB>
#define SUM(T) coopmat<T, gl_ScopeSubgroup, SIZE, SIZE, gl_MatrixUseAccumulator>

struct Pair { SUM(float) first; float weight; };

shared int tile[64];
const SUM(int) ONES = SUM(int)(1);
SUM(float) total = SUM(float)(0.5);

// Each result takes 64 words, in the order of the judge's list.
void put(int slot, SUM(int) matrix) { coopMatStore(matrix, words, 64 * slot, 8, BY_ROWS); }

void accumulate(inout SUM(float) sum, A(float16_t) a, B(float16_t) b) { sum = coopMatMulAdd(a, b, sum); }

void main() {
  A(int8_t) a;
  B(int8_t) b;
  coopMatLoad(a, bytes, 0, 8, BY_ROWS);
  coopMatLoad(b, bytes, 64, 8, ORDER);
  SUM(int) product = coopMatMulAdd(a, b, ONES);
  put(0, product);
  put(1, SUM(int)(coopMatMulAdd(A(uint8_t)(a), B(uint8_t)(b), SUM(uint)(0))));
  put(2, -(product * product - 3 * product) / SUM(int)(7) + ONES);

  A(float16_t) x;
  B(float16_t) y;
  coopMatLoad(x, halves, 0, 8, BY_ROWS);
  coopMatLoad(y, halves, 64, 8, BY_ROWS);
  for (int i = 0; i < SIZE; i++) {
    if (bytes[i] < 0) total *= 2.0;
    else accumulate(total, x, y);
  }
  put(3, SUM(int)(total));

  SUM(int) sums[HALF];
  for (uint i = 0; i < HALF; i++) sums[i] = SUM(int)(i);
  for (int i = 0; i < product.length(); i++) sums[1][i] += max(product[i], 0);
  put(4, bytes[0] < 0 ? sums[1] : sums[2]);

  Pair pair = Pair(SUM(float)(product), 4.0);
  pair.first[0] = pair.first[0] * 1.0;
  put(5, SUM(int)(pair.first * pair.weight));

  // A matrix covers more than the element that its pointer names, so no access beside it may be forwarded or dropped.
  uint row = 8 * gl_LocalInvocationIndex;
  for (uint i = 0; i < 8; i++) tile[row + i] = int(row + i);
  barrier();
  SUM(int) before, after;
  coopMatLoad(before, tile, 0, 8, BY_ROWS);
  barrier();
  tile[row + 1] = -1;
  barrier();
  coopMatLoad(after, tile, 0, 8, BY_ROWS);
  put(6, after - before);
  barrier();
  coopMatStore(before + ONES, tile, 0, 8, BY_ROWS);
  barrier();
  for (uint i = 0; i < 8; i++) words[64 * 7 + row + i] = tile[row + i];
}
