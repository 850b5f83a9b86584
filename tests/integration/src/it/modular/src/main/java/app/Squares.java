package app;

@dev.kiln.KernelCode
final class Squares {
  static int of(int value) {
    return value * value;
  }
}
