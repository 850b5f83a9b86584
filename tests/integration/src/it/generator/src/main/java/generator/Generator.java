package generator;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.io.Writer;
import java.util.Set;
import javax.annotation.processing.AbstractProcessor;
import javax.annotation.processing.RoundEnvironment;
import javax.annotation.processing.SupportedAnnotationTypes;
import javax.lang.model.SourceVersion;
import javax.lang.model.element.TypeElement;

@SupportedAnnotationTypes("generator.Generate")
public final class Generator extends AbstractProcessor {
  @Override
  public SourceVersion getSupportedSourceVersion() {
    return SourceVersion.latestSupported();
  }

  @Override
  public boolean process(Set<? extends TypeElement> annotations, RoundEnvironment round) {
    if (!annotations.isEmpty()) {
      write("Line", "@KernelCode record Line(int slope) { int at(int x) { return slope * x; } }");
      write("Ones", "class Ones { @Kernel static void add(@Index int i, int[] a) { a[i]++; } }");
    }
    return true;
  }

  private void write(String name, String text) {
    try (Writer out = processingEnv.getFiler().createSourceFile("app." + name).openWriter()) {
      out.write("package app; import dev.kiln.*; " + text);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
