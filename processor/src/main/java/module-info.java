/** Kiln's annotation processor. */
@SuppressWarnings("requires-automatic") // JavaPoet has no module descriptor.
module dev.kiln.processor {
  requires transitive java.compiler;
  requires com.palantir.javapoet;
  requires dev.kiln.compiler;
  requires jdk.compiler;
  requires org.objectweb.asm;
  requires static com.google.auto.service;
  requires static org.jspecify;

  exports dev.kiln.processor;

  opens dev.kiln.processor.tree to
      dev.kiln.compiler;

  provides com.sun.source.util.Plugin with
      dev.kiln.processor.front.MissingProcessor;
  provides javax.annotation.processing.Processor with
      dev.kiln.processor.KilnProcessor;
}
