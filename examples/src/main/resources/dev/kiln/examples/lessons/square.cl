// The kernel of Squares.square. Nothing guards or checks hand-written code, so it guards itself.
kernel void square(int count, global const float *in, global float *out) {
  int i = get_global_id(0);
  if (i < count) {
    out[i] = in[i] * in[i];
  }
}
