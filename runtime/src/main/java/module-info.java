/** Kiln's annotations, API and back ends. */
@SuppressWarnings("requires-automatic") // JOCL and JNA have no module descriptors.
module dev.kiln {
  requires com.sun.jna;
  requires jocl;
  requires static org.jspecify;

  exports dev.kiln;
  exports dev.kiln.math;
  exports dev.kiln.spi;
}
