package dev.kiln.tests.runtime;

/** Subclasses that the kernels of {@link HostObjectsTest} cannot know of. */
class OtherSettings extends HostObjectsTest.Settings {
  static class Overriding extends OtherSettings {
    @Override
    int offset() {
      return -1;
    }
  }
}
