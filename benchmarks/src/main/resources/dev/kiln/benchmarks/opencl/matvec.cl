// A matrix of GGUF blocks times a vector, 32 lanes to a row. COLS is the columns, and Q is 0 (Q8_0), 1 (Q4_0)
// or 2 (half). xq holds the vector as signed bytes, and xs one scale for each 32 of them.

#ifdef __NV_CL_C_VERSION
int dp4a(int a, int b, int c) { int r; asm("dp4a.s32.s32 %0, %1, %2, %3;" : "=r"(r) : "r"(a), "r"(b), "r"(c)); return r; }
#else
int dp4a(int a, int b, int c) { int4 p = convert_int4(as_char4(a)) * convert_int4(as_char4(b)); return c + p.x + p.y + p.z + p.w; }
#endif
int load32(global const char *p) { global const ushort *s = (global const ushort *) p; return s[0] | (uint) s[1] << 16; }
int nibbles(int packed, int low, int high) {
  uint s = packed ^ 0x88888888;
  return dp4a(s << 4 & 0xF0F0F0F0, low, dp4a(s & 0xF0F0F0F0, high, 0)) >> 4;
}
__attribute__((reqd_work_group_size(128, 1, 1)))
kernel void matVec(global const char *restrict w, global const float4 *restrict x, global const int2 *restrict xq,
    global const float *restrict xs, global float *restrict out) {
  int lane = get_local_id(0) & 31, row = get_global_id(0) >> 5;
  float sum = 0;
  w += row * (COLS / 32) * (Q == 0 ? 34 : Q == 1 ? 18 : 64);
#if Q == 0
  for (int i = lane; i < COLS / 8; i += 32) {
    global const char *b = w + 34 * (i >> 2), *p = b + 2 + 8 * (i & 3);
    sum += vload_half(0, (global const half *) b) * xs[i >> 2] * dp4a(load32(p), xq[i].x, dp4a(load32(p + 4), xq[i].y, 0));
  }
#elif Q == 1
  for (int i = lane; i < COLS / 16; i += 32) {
    global const char *b = w + 18 * (i >> 1), *p = b + 2 + 8 * (i & 1);
    int2 low = xq[4 * (i >> 1) + (i & 1)], high = xq[4 * (i >> 1) + (i & 1) + 2];
    sum += vload_half(0, (global const half *) b) * xs[i >> 1] * (nibbles(load32(p), low.x, high.x) + nibbles(load32(p + 4), low.y, high.y));
  }
#else
  for (int i = lane; i < COLS / 4; i += 32) sum += dot(vloada_half4(i, (global const half *) w), x[i]);
#endif
#ifdef __NV_CL_C_VERSION
  for (int m = 1; m < 32; m *= 2) {
    int other;
    asm volatile("shfl.sync.bfly.b32 %0, %1, %2, 31, -1;" : "=r"(other) : "r"(as_int(sum)), "r"(m));
    sum += as_float(other);
  }
#else
  local float parts[128];
  parts[get_local_id(0)] = sum;
  barrier(CLK_LOCAL_MEM_FENCE);
  if (lane == 0) for (int j = 1; j < 32; j++) sum += parts[get_local_id(0) + j];
#endif
  if (lane == 0) out[row] = sum;
}
