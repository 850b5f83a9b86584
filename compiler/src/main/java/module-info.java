/** The IR and its passes, which Kiln's processor and runtime share. None of it is API. */
@SuppressWarnings("module") // Its two users are compiled after it.
module dev.kiln.compiler {
  requires static org.jspecify;

  exports dev.kiln.compiler.adapt to
      dev.kiln,
      dev.kiln.processor;
  exports dev.kiln.compiler.builtin to
      dev.kiln,
      dev.kiln.processor;
  exports dev.kiln.compiler.classfile to
      dev.kiln,
      dev.kiln.processor;
  exports dev.kiln.compiler.codec to
      dev.kiln,
      dev.kiln.processor;
  exports dev.kiln.compiler.collision to
      dev.kiln,
      dev.kiln.processor;
  exports dev.kiln.compiler.description to
      dev.kiln,
      dev.kiln.processor;
  exports dev.kiln.compiler.diagnostic to
      dev.kiln,
      dev.kiln.processor;
  exports dev.kiln.compiler.ir to
      dev.kiln,
      dev.kiln.processor;
  exports dev.kiln.compiler.merge to
      dev.kiln,
      dev.kiln.processor;
  exports dev.kiln.compiler.opencl to
      dev.kiln,
      dev.kiln.processor;
  exports dev.kiln.compiler.plan to
      dev.kiln,
      dev.kiln.processor;
  exports dev.kiln.compiler.prove to
      dev.kiln,
      dev.kiln.processor;
  exports dev.kiln.compiler.source to
      dev.kiln,
      dev.kiln.processor;
  exports dev.kiln.compiler.sync to
      dev.kiln,
      dev.kiln.processor;
  exports dev.kiln.compiler.tile to
      dev.kiln,
      dev.kiln.processor;
  exports dev.kiln.compiler.type to
      dev.kiln,
      dev.kiln.processor;
  exports dev.kiln.compiler.zero to
      dev.kiln,
      dev.kiln.processor;
}
