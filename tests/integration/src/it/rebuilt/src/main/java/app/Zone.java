package app;

@dev.kiln.KernelCode
final class Zone {
  static int depth(int v) {
    return v * 2;
  }
}
