package app;

@dev.kiln.KernelCode
final class Cubes {
  static int of(int value) {
    return value * value * value;
  }
}
