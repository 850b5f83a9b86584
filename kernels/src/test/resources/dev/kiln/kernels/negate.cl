kernel void negate(global int *a) {
  size_t i = get_global_id(0);
  a[i] = -a[i];
}
