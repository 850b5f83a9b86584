/** Kiln's annotations, API and back ends. */
@SuppressWarnings("requires-automatic") // JOCL has no module descriptor.
module dev.kiln {
  requires dev.kiln.compiler;
  requires java.logging; // For JOCL, which cannot say so itself.
  requires jdk.unsupported; // To copy an object for a message, and to see where a buffer lies.
  requires jocl;
  requires static java.desktop;
  requires static jdk.jfr;
  requires static jdk.compiler;
  requires static aparapi;
  requires static org.jspecify;

  exports dev.kiln;
  exports dev.kiln.aparapi;
  exports dev.kiln.math;
  exports dev.kiln.spi;
}
