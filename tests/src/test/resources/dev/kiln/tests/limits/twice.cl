kernel void twice(global double *a) {
  a[get_global_id(0)] *= 2;
}
