// Hand-written OpenCL C for ten everyday kernels, each the direct form of its algorithm, with no
// bounds checks. Kiln's output for the same algorithm in Java is timed against these.

// 2^26 elements.
kernel void saxpy(float a, global const float *restrict x, global float *restrict y) {
  int i = get_global_id(0);
  y[i] += a * x[i];
}

// n = 4096.
kernel void matmul(int n, global const float *restrict a, global const float *restrict b,
                   global float *restrict c) {
  int col = get_global_id(0), row = get_global_id(1);
  float sum = 0;
  for (int k = 0; k < n; k++) sum += a[row * n + k] * b[k * n + col];
  c[row * n + col] = sum;
}

// n = 4096, groups of 16 x 16.
kernel void matmul_tiled(int n, global const float *restrict a, global const float *restrict b,
                         global float *restrict c) {
  local float as[256], bs[256];
  int x = get_local_id(0), y = get_local_id(1);
  int col = get_global_id(0), row = get_global_id(1);
  float sum = 0;
  for (int t = 0; t < n; t += 16) {
    as[y * 16 + x] = a[row * n + t + x];
    bs[y * 16 + x] = b[(t + y) * n + col];
    barrier(CLK_LOCAL_MEM_FENCE);
    for (int k = 0; k < 16; k++) sum = fma(as[y * 16 + k], bs[k * 16 + x], sum);
    barrier(CLK_LOCAL_MEM_FENCE);
  }
  c[row * n + col] = sum;
}

// 8192 x 8192.
kernel void stencil(int w, int h, global const float *restrict in, global float *restrict out) {
  int x = get_global_id(0), y = get_global_id(1);
  if (x == 0 || y == 0 || x == w - 1 || y == h - 1) return;
  int i = y * w + x;
  out[i] = 0.25f * (in[i - 1] + in[i + 1] + in[i - w] + in[i + w]);
}

// 8192 x 8192, 5 x 5 filter, edges clamped.
kernel void convolve(int w, int h, global const float *restrict filter,
                     global const float *restrict in, global float *restrict out) {
  int x = get_global_id(0), y = get_global_id(1);
  float sum = 0;
  for (int j = -2; j <= 2; j++)
    for (int i = -2; i <= 2; i++)
      sum += filter[(j + 2) * 5 + i + 2] *
             in[min(max(y + j, 0), h - 1) * w + min(max(x + i, 0), w - 1)];
  out[y * w + x] = sum;
}

// 4096 x 4096, at most 1000 steps.
kernel void mandelbrot(int w, int steps, global int *restrict out) {
  int x = get_global_id(0), y = get_global_id(1);
  float cr = 3.0f * x / w - 2.0f, ci = 3.0f * y / w - 1.5f, zr = 0, zi = 0;
  int n = 0;
  while (n < steps && zr * zr + zi * zi <= 4.0f) {
    float t = zr * zr - zi * zi + cr;
    zi = 2.0f * zr * zi + ci;
    zr = t;
    n++;
  }
  out[y * w + x] = n;
}

// 2^17 bodies; w holds the mass.
kernel void nbody(int n, global const float4 *restrict body, global float4 *restrict force) {
  int i = get_global_id(0);
  float4 p = body[i];
  float ax = 0, ay = 0, az = 0;
  for (int j = 0; j < n; j++) {
    float4 q = body[j];
    float dx = q.x - p.x, dy = q.y - p.y, dz = q.z - p.z;
    float inv = 1.0f / sqrt(dx * dx + dy * dy + dz * dz + 0.01f);
    float s = q.w * inv * inv * inv;
    ax += s * dx;
    ay += s * dy;
    az += s * dz;
  }
  force[i] = (float4)(ax, ay, az, 0);
}

// 2^22 rows of 16 entries in random columns.
kernel void spmv(global const int *restrict start, global const int *restrict column,
                 global const float *restrict value, global const float *restrict x,
                 global float *restrict y) {
  int row = get_global_id(0);
  float sum = 0;
  for (int k = start[row]; k < start[row + 1]; k++) sum += value[k] * x[column[k]];
  y[row] = sum;
}

// 2^26 keys in [0, 256), 2^18 items in groups of 256.
kernel void histogram(int n, global const int *restrict key, global int *restrict count) {
  local int bins[256];
  int l = get_local_id(0);
  bins[l] = 0;
  barrier(CLK_LOCAL_MEM_FENCE);
  for (int i = get_global_id(0); i < n; i += get_global_size(0)) atomic_inc(&bins[key[i]]);
  barrier(CLK_LOCAL_MEM_FENCE);
  atomic_add(&count[l], bins[l]);
}

// 2^26 elements, 2^18 items in groups of 256; one partial sum per group.
kernel void reduce(int n, global const float *restrict x, global float *restrict partial) {
  local float sums[256];
  int l = get_local_id(0);
  float sum = 0;
  for (int i = get_global_id(0); i < n; i += get_global_size(0)) sum += x[i];
  sums[l] = sum;
  for (int step = 128; step > 0; step >>= 1) {
    barrier(CLK_LOCAL_MEM_FENCE);
    if (l < step) sums[l] += sums[l + step];
  }
  if (l == 0) partial[get_group_id(0)] = sums[0];
}

// Two tuned forms: the targets for element-wise kernels and reductions.

// Four elements per work-item, 16-byte loads.
kernel void saxpy4(float a, global const float4 *restrict x, global float4 *restrict y) {
  int i = get_global_id(0);
  y[i] += a * x[i];
}

// n is the count of float4 values; groups of 256.
kernel void reduce4(int n, global const float4 *restrict x, global float *restrict partial) {
  local float sums[256];
  int l = get_local_id(0);
  float4 sum = 0;
#pragma unroll 4
  for (int i = get_global_id(0); i < n; i += get_global_size(0)) sum += x[i];
  sums[l] = (sum.x + sum.y) + (sum.z + sum.w);
  for (int step = 128; step > 0; step >>= 1) {
    barrier(CLK_LOCAL_MEM_FENCE);
    if (l < step) sums[l] += sums[l + step];
  }
  if (l == 0) partial[get_group_id(0)] = sums[0];
}


// The ten short kernels of the program suite.
#define IN global const int *restrict
#define OUT global int *restrict

kernel void layer_add(IN x, IN y, OUT out) {
  int i = get_global_id(0);
  out[i] = (uint) x[i] + y[i];
}

kernel void layer_scale(int a, IN x, OUT out) {
  int i = get_global_id(0);
  out[i] = (uint) a * x[i];
}

kernel void layer_accumulate(int a, IN x, OUT out) {
  int i = get_global_id(0);
  out[i] += (uint) a * x[i];
}

kernel void layer_gate(IN x, IN y, OUT out) {
  int i = get_global_id(0);
  out[i] = (uint) max(x[i], 0) * y[i] + 1;
}

kernel void layer_rotate(int a, IN x, OUT out) {
  int i = get_global_id(0);
  out[i] = rotate(x[i], a);
}

kernel void layer_smooth(int n, IN x, OUT out) {
  int i = get_global_id(0);
  out[i] = x[max(i - 1, 0)] + 2u * x[i] + x[min(i + 1, n - 1)];
}

kernel void layer_mirror(int n, IN x, OUT out) {
  int i = get_global_id(0);
  out[i] = x[n - 1 - i];
}

kernel void layer_embed(IN at, IN x, OUT out) {
  int i = get_global_id(0);
  out[i] = x[at[i]];
}

kernel void layer_route(IN at, IN x, IN y, OUT out) {
  int i = get_global_id(0);
  out[i] = x[at[i]] ^ y[i];
}

kernel void layer_divide(IN at, IN x, OUT out) {
  int i = get_global_id(0);
  out[i] += (uint) (x[i] / (at[i] + 1));
}
