module app {
  requires dev.kiln.kernels;
  requires shapes;
}
