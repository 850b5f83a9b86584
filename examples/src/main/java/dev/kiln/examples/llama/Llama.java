package dev.kiln.examples.llama;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.kiln.examples.files.Inputs;
import dev.kiln.examples.harness.About;
import dev.kiln.examples.harness.Example;
import dev.kiln.examples.harness.Run;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.channels.FileChannel;
import java.nio.charset.CodingErrorAction;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Locale;
import java.util.Random;
import org.apache.commons.io.output.CloseShieldWriter;
import org.apache.commons.io.output.WriterOutputStream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** Continues a text with a language model, always by the likeliest token. */
@About(
    name = "llama",
    summary = "Runs a Llama language model from a GGUF file",
    unit = "million synthetic weights",
    small = 2,
    normal = 100,
    most = 8000)
public final class Llama implements Example {
  private static final int PASSES = 3;

  @Option(
      names = {"-i", "--input"},
      paramLabel = "FILE",
      description = "A GGUF file. Without one, the weights are synthetic.")
  @Nullable Path input;

  @Parameters(
      arity = "0..1",
      paramLabel = "PROMPT",
      description = "The text that a file continues.")
  @Nullable String text;

  @Option(
      names = {"-n", "--tokens"},
      description = "The most tokens to add. The default is 128, or fewer for a tiny model.")
  @Nullable Integer tokens;

  @Option(
      names = "--prompt-tokens",
      description =
          "The length of a synthetic prompt. The default is 512, or less for a tiny model.")
  @Nullable Integer promptTokens;

  @Option(
      names = "--format",
      description = "Of synthetic weights: ${COMPLETION-CANDIDATES}. The default is Q4_0.")
  @Nullable Format format;

  @Override
  public void run(Run run) throws IOException {
    if (input == null) {
      require(text == null, "A prompt needs a model. Give a GGUF file with --input.");
      measure(run);
    } else {
      require(
          format == null && promptTokens == null,
          "--format and --prompt-tokens are for synthetic weights, not for a file.");
      try (FileChannel file = FileChannel.open(Inputs.requireFile(input))) {
        var header = new Gguf(input, file);
        write(run, ModelFile.open(run.device(), header, file), new Tokenizer(header));
      }
    }
  }

  private void write(Run run, Model model, Tokenizer tokenizer) throws IOException {
    String opening = text == null ? "Once upon a time" : text;
    require(
        !opening.contains("\uFFFD"),
        "Java could not read the prompt in this locale. Set LC_ALL=C.UTF-8.");
    int[] prompt = tokenizer.encode(opening);
    int room = model.shape().longestContext() - prompt.length;
    int most = tokens != null ? tokens : Math.max(1, Math.min(128, room));
    try (Transformer transformer = load(run, model, prompt.length, most)) {
      long start = System.nanoTime();
      int token = transformer.start(prompt);
      report(run, "Kiln, prompt, with builds", prompt.length, start);
      start = System.nanoTime();
      int steps = 0;
      run.out().print(opening);
      try (OutputStream out = characters(run)) {
        for (; !tokenizer.ends(token); steps++, token = transformer.next()) {
          out.write(tokenizer.decode(token));
          out.flush();
          if (steps + 1 == most) {
            break;
          }
        }
      }
      run.out().println();
      report(run, "Kiln, decode", steps, start);
      check(run, model, transformer, prompt);
    }
  }

  /** Holds bytes back until they make a whole character, and replaces those that never do. */
  private static OutputStream characters(Run run) throws IOException {
    return WriterOutputStream.builder()
        .setWriter(CloseShieldWriter.wrap(run.out()))
        .setCharsetDecoder(UTF_8.newDecoder().onMalformedInput(CodingErrorAction.REPLACE))
        .get();
  }

  private void measure(Run run) throws IOException {
    Format weights = format == null ? Format.Q4_0 : format;
    Model model = Model.of(Seeded.shape(run.size()), false, new Seeded(run.device(), weights));
    int length = promptTokens != null ? promptTokens : Math.min(512, 8 * run.size());
    int steps = tokens != null ? tokens : Math.min(128, 4 * run.size());
    run.say("The weights are synthetic, in " + weights + ", so there is no text to show.");
    try (Transformer transformer = load(run, model, length, steps)) {
      int[] prompt = new Random(1).ints(length, 0, model.shape().vocabulary()).toArray();
      // The first pass builds the kernels, and the JIT needs another for the code that starts them.
      for (int pass = 1; pass <= PASSES; pass++) {
        long start = System.nanoTime();
        transformer.start(prompt);
        report(run, "Kiln, prompt, pass " + pass, length, start);
        start = System.nanoTime();
        for (int i = 0; i < steps; i++) {
          transformer.next();
        }
        report(run, "Kiln, decode, pass " + pass, steps, start);
      }
      check(run, model, transformer, prompt);
    }
  }

  private static Transformer load(Run run, Model model, int prompt, int more) throws IOException {
    Model.Shape shape = model.shape();
    require(prompt > 0 && more > 0, "The prompt and --tokens must each be at least one token.");
    require(
        (long) prompt + more <= shape.longestContext(),
        "The model takes %s tokens, not a prompt of %s and %s more."
            .formatted(shape.longestContext(), prompt, more));
    run.say(
        "Layers: %s, width: %s, heads: %s in %s groups, vocabulary: %s"
            .formatted(
                shape.layers(), shape.width(), shape.heads(), shape.kvHeads(), shape.vocabulary()));
    return new Transformer(run.device(), model, prompt + more);
  }

  /** Plain Java is slow, so it gets just enough tokens for a batch and a step. */
  private static void check(Run run, Model model, Transformer transformer, int[] prompt)
      throws IOException {
    int[] few = Arrays.copyOf(prompt, Math.min(prompt.length, 3));
    long start = System.nanoTime();
    double[] expected = new PlainLlama(model).logits(few);
    report(run, "Parallel Java, prompt, with reading", few.length, start);
    transformer.start(few);
    // A step rounds the input of each quantised product to eight bits, as llama.cpp does.
    run.check().atMost("logits, relative error", error(transformer.logits(), expected), 0.1);
  }

  /** The length of the difference, as a share of the expected length. */
  static double error(float[] actual, double[] expected) {
    double wrong = 0;
    double whole = Double.MIN_NORMAL;
    for (int i = 0; i < expected.length; i++) {
      wrong += Math.pow(actual[i] - expected[i], 2);
      whole += Math.pow(expected[i], 2);
    }
    return Math.sqrt(wrong / whole);
  }

  private static void report(Run run, String label, int tokens, long start) {
    double ms = (System.nanoTime() - start) * 1e-6;
    run.say(
        String.format(
            Locale.ROOT,
            "%-44s%11.3f ms for %d tokens, %.1f tokens/s",
            label,
            ms,
            tokens,
            1000 * tokens / ms));
  }

  private static void require(boolean condition, String otherwise) {
    if (!condition) {
      throw new IllegalArgumentException(otherwise);
    }
  }
}
