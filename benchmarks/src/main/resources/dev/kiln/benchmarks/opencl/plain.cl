// The kernels of Plain.java, written directly in OpenCL C, without bounds checks.

kernel void sobel(int w, int h, global const float *restrict in, global float *restrict out) {
  int x = get_global_id(0), y = get_global_id(1);
  if (x < 1 || y < 1 || x >= w - 1 || y >= h - 1) {
    out[y * w + x] = 0;
    return;
  }
  int i = y * w + x;
  float left = in[i - w - 1] + 2 * in[i - 1] + in[i + w - 1];
  float right = in[i - w + 1] + 2 * in[i + 1] + in[i + w + 1];
  float above = in[i - w - 1] + 2 * in[i - w] + in[i - w + 1];
  float below = in[i + w - 1] + 2 * in[i + w] + in[i + w + 1];
  out[i] = sqrt((right - left) * (right - left) + (below - above) * (below - above));
}

kernel void blurRows(int w, int radius, global const float *restrict weights,
                     global const float *restrict in, global float *restrict out) {
  int x = get_global_id(0), y = get_global_id(1);
  float sum = 0;
  for (int k = -radius; k <= radius; k++) {
    sum += weights[k + radius] * in[y * w + min(max(x + k, 0), w - 1)];
  }
  out[y * w + x] = sum;
}

kernel void blurColumns(int w, int h, int radius, global const float *restrict weights,
                        global const float *restrict in, global float *restrict out) {
  int x = get_global_id(0), y = get_global_id(1);
  float sum = 0;
  for (int k = -radius; k <= radius; k++) {
    sum += weights[k + radius] * in[min(max(y + k, 0), h - 1) * w + x];
  }
  out[y * w + x] = sum;
}

kernel void boxMean(int w, int h, global const float *restrict in, global float *restrict out) {
  int x = get_global_id(0), y = get_global_id(1);
  float sum = 0;
  int count = 0;
  for (int row = y - 2; row <= y + 2; row++) {
    for (int col = x - 2; col <= x + 2; col++) {
      if (row < 0 || row >= h || col < 0 || col >= w) {
        continue;
      }
      sum += in[row * w + col];
      count++;
    }
  }
  out[y * w + x] = sum / count;
}

kernel void dilate(int w, int h, global const int *restrict in, global int *restrict out) {
  int x = get_global_id(0), y = get_global_id(1);
  int most = 0;
  for (int j = -1; j <= 1; j++) {
    for (int i = -1; i <= 1; i++) {
      int row = min(max(y + j, 0), h - 1);
      int col = min(max(x + i, 0), w - 1);
      most = max(most, in[row * w + col]);
    }
  }
  out[y * w + x] = most;
}

kernel void life(int w, int h, global const int *restrict in, global int *restrict out) {
  int x = get_global_id(0), y = get_global_id(1);
  int around = 0;
  for (int j = -1; j <= 1; j++) {
    for (int i = -1; i <= 1; i++) {
      if (i != 0 || j != 0) {
        around += in[(y + j + h) % h * w + (x + i + w) % w] & 1;
      }
    }
  }
  out[y * w + x] = around == 3 || (around == 2 && (in[y * w + x] & 1) == 1) ? 1 : 0;
}

kernel void fir(int taps, global const float *restrict weights, global const float *restrict in,
                global float *restrict out) {
  int i = get_global_id(0);
  float sum = 0;
  for (int k = 0; k < taps; k++) {
    sum += weights[k] * in[i + k];
  }
  out[i] = sum;
}

kernel void halve(int w, global const float *restrict in, global float *restrict out) {
  int x = get_global_id(0), y = get_global_id(1);
  int i = 2 * y * 2 * w + 2 * x;
  out[y * w + x] = 0.25f * (in[i] + in[i + 1] + in[i + 2 * w] + in[i + 2 * w + 1]);
}

kernel void resize(int w, int from, float scale, global const float *restrict in,
                   global float *restrict out) {
  int x = get_global_id(0), y = get_global_id(1);
  float u = x * scale;
  float v = y * scale;
  int col = min((int) u, from - 2);
  int row = min((int) v, from - 2);
  float s = u - col;
  float t = v - row;
  int i = row * from + col;
  float top = in[i] + s * (in[i + 1] - in[i]);
  float bottom = in[i + from] + s * (in[i + from + 1] - in[i + from]);
  out[y * w + x] = top + t * (bottom - top);
}

kernel void transpose(int w, int h, global const float *restrict in, global float *restrict out) {
  int x = get_global_id(0), y = get_global_id(1);
  out[x * h + y] = in[y * w + x];
}

kernel void gray(global const float *restrict rgb, global float *restrict out) {
  int i = get_global_id(0);
  out[i] = 0.299f * rgb[3 * i] + 0.587f * rgb[3 * i + 1] + 0.114f * rgb[3 * i + 2];
}

kernel void distances(int n, int dims, global const float *restrict a,
                      global const float *restrict b, global float *restrict out) {
  int j = get_global_id(0), i = get_global_id(1);
  if (i >= n || j >= n) {
    return;
  }
  float sum = 0;
  for (int k = 0; k < dims; k++) {
    float difference = a[i * dims + k] - b[j * dims + k];
    sum += difference * difference;
  }
  out[i * n + j] = sqrt(sum);
}

kernel void nearest(int count, int dims, global const float *restrict points,
                    global const float *restrict centres, global int *restrict out) {
  int i = get_global_id(0);
  float least = FLT_MAX;
  int best = 0;
  for (int c = 0; c < count; c++) {
    float sum = 0;
    for (int k = 0; k < dims; k++) {
      float difference = points[i * dims + k] - centres[c * dims + k];
      sum += difference * difference;
    }
    if (sum < least) {
      least = sum;
      best = c;
    }
  }
  out[i] = best;
}

kernel void minPlus(int n, global const int *restrict cost, global int *restrict out) {
  int j = get_global_id(0), i = get_global_id(1);
  int least = INT_MAX;
  for (int k = 0; k < n; k++) {
    least = min(least, cost[i * n + k] + cost[k * n + j]);
  }
  out[i * n + j] = least;
}

kernel void columnSums(int w, int h, global const float *restrict in, global float *restrict out) {
  int col = get_global_id(0);
  float sum = 0;
  for (int row = 0; row < h; row++) {
    sum += in[row * w + col];
  }
  out[col] = sum;
}

kernel void rowDots(int w, global const float *restrict in, global const float *restrict x,
                    global float *restrict out) {
  int row = get_global_id(0);
  float sum = 0;
  for (int col = 0; col < w; col++) {
    sum += in[row * w + col] * x[col];
  }
  out[row] = sum;
}

kernel void heat(int w, int h, int d, global const float *restrict in,
                 global float *restrict out) {
  int x = get_global_id(0), y = get_global_id(1), z = get_global_id(2);
  int i = (z * h + y) * w + x;
  if (x > 0 && y > 0 && z > 0 && x < w - 1 && y < h - 1 && z < d - 1) {
    float around = in[i - 1] + in[i + 1] + in[i - w] + in[i + w] + in[i - w * h] + in[i + w * h];
    out[i] = in[i] + 0.1f * (around - 6 * in[i]);
  } else {
    out[i] = in[i];
  }
}

kernel void smooth(int w, int h, int d, global const float *restrict in,
                   global float *restrict out) {
  int x = get_global_id(0), y = get_global_id(1), z = get_global_id(2);
  if (x == 0 || y == 0 || z == 0 || x == w - 1 || y == h - 1 || z == d - 1) {
    return;
  }
  float sum = 0;
  for (int k = -1; k <= 1; k++) {
    for (int j = -1; j <= 1; j++) {
      for (int i = -1; i <= 1; i++) {
        sum += in[((z + k) * h + y + j) * w + x + i];
      }
    }
  }
  out[(z * h + y) * w + x] = sum * (1.0f / 27);
}

kernel void lookUp(global const int *restrict keys, global const float *restrict table,
                   global float *restrict out) {
  int i = get_global_id(0);
  out[i] = table[keys[i]];
}

kernel void standardise(int w, global const float *restrict mean,
                        global const float *restrict deviation, global const float *restrict in,
                        global float *restrict out) {
  int col = get_global_id(0), row = get_global_id(1);
  out[row * w + col] = (in[row * w + col] - mean[col]) / (deviation[col] + 1);
}
