// kernel void square(int commented_out) {}
__kernel void square(IN real *restrict x, __global real y[]) {
  int i = get_global_id(0);
  y[i] = x[i] * x[i];
}

kernel __attribute__((reqd_work_group_size(4, 1, 1)))
void sums(local int *fixed, local int *sized, global const unsigned int *x, global int *out) {
  local int own[4];
  int l = get_local_id(0);
  fixed[l] = x[get_global_id(0)];
  sized[l] = 2 * fixed[l];
  own[l] = 1;
  barrier(CLK_LOCAL_MEM_FENCE);
  if (l == 0) out[get_group_id(0)] = fixed[1] + sized[2] + own[3];
}

#ifdef WIDTH
kernel void scalars(uchar flag, char b, ushort c, long l, float4 v, constant int *table,
                    global double *out) {
  out[get_global_id(0)] = flag + b + c + l + v.w + table[1] + WIDTH * SCALE;
}
#endif

kernel void invert(read_only image2d_t in, sampler_t sampler, write_only image2d_t out) {
  int2 at = (int2)(get_global_id(0), get_global_id(1));
  write_imagef(out, at, 1 - read_imagef(in, sampler, convert_float2(at) + 0.5f));
}

kernel void count(volatile global int *counts) { atomic_inc(counts + get_global_id(0) % 2); }

kernel void lasts(local int *first, local int *second, global int *out) {
  local int own[1];
  own[0] = 1;
  for (int i = 0; i < 1024; i++) first[i] = i;
  for (int i = 0; i < 1024; i++) second[i] = -1;
  barrier(CLK_LOCAL_MEM_FENCE);
  out[0] = first[1023 + get_local_id(0)] + own[0];
}
