// The kernel that DiagnosticsTest's methods do not fit.
kernel void k(global const float *x, int n) {}
