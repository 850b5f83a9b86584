package dev.kiln.runtime.opencl;

import dev.kiln.OpenClException;
import dev.kiln.ProgramKernel.Parameter;
import dev.kiln.ProgramKernel.Space;
import dev.kiln.compiler.source.SourceText;
import dev.kiln.runtime.backend.CType;
import dev.kiln.runtime.backend.OpenClC.Formal;
import dev.kiln.runtime.backend.Settings;
import java.lang.System.Logger.Level;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.Consumer;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.jocl.Pointer;
import org.jocl.cl_program;

/**
 * Finds out what the types of a program's parameters are. A driver reports a typedef or a struct by
 * its name alone, so if there are any, further builds ask the compiler about them.
 */
final class TypeProbe {
  /** The bytes of each built-in scalar and vector. */
  private static final Map<String, Integer> SIZES = sizes();

  private static final List<String> NAMES = List.copyOf(SIZES.keySet());

  /** The probe of a struct of this size still fits the least constant memory that OpenCL allows. */
  private static final int LARGEST_STRUCT = 8 << 10;

  private static final int MOST_ROUNDS = 32;
  private static final int MOST_LINES = 1 << 18;
  private static final String ONE = "1,";
  private static final Pattern PLACE = Pattern.compile("kiln_plus_(\\d+):(\\d+):");

  private record Found(String element, int bytes) {}

  private final ClContext context;
  private final String source;
  private final String options;
  private final Collection<List<String>> members;
  private final Map<String, Found> found = new HashMap<>();

  /**
   * Asks about the types of some parameters.
   *
   * @param members the names of the members of each struct in the source
   */
  TypeProbe(
      ClContext context,
      String source,
      String options,
      Collection<List<String>> members,
      List<Parameter> parameters) {
    this.context = context;
    this.source = source;
    this.options = options + " -w";
    this.members = members;
    List<String> unknown =
        parameters.stream()
            .filter(parameter -> !isOpaque(parameter))
            .map(TypeProbe::base)
            .filter(type -> !SIZES.containsKey(type) && !type.equals("void"))
            .distinct()
            .toList();
    askAbout(unknown, this::identify);
    askAbout(
        unknown.stream()
            .filter(
                type -> of(type).element().startsWith("{") && of(type).bytes() <= LARGEST_STRUCT)
            .toList(),
        this::measure);
  }

  Formal formal(Parameter parameter) {
    String type = base(parameter);
    if (SIZES.containsKey(type)) {
      return new Formal(parameter, type, SIZES.get(type));
    } else if (isOpaque(parameter)) {
      return new Formal(parameter, "opaque_t", 0);
    }
    return new Formal(parameter, of(type).element(), of(type).bytes());
  }

  private Found of(String type) {
    return found.getOrDefault(type, new Found("", 0));
  }

  private static String base(Parameter parameter) {
    return parameter.type().replace("*", "").replace("unsigned ", "u").strip();
  }

  /** Such as an image, which is global but no pointer. */
  private static boolean isOpaque(Parameter parameter) {
    return parameter.type().equals("queue_t")
        || (parameter.space() == Space.GLOBAL && !parameter.type().contains("*"));
  }

  /** One type, such as a struct that is never defined, must not leave the others unchecked. */
  private static void askAbout(List<String> types, Consumer<List<String>> question) {
    try {
      if (!types.isEmpty()) {
        question.accept(types);
      }
    } catch (OpenClException e) {
      if (!e.errorName().equals("CL_BUILD_PROGRAM_FAILURE")) {
        throw e;
      } else if (types.size() == 1) {
        Settings.LOG.log(Level.DEBUG, "No record can stand for " + types.get(0), e);
      } else {
        types.forEach(type -> askAbout(List.of(type), question));
      }
    }
  }

  /** Finds the size of each type, and the built-in one that it is. */
  private void identify(List<String> types) {
    var text = new StringBuilder("kernel void kiln_probe(global int *kiln_out) {\n");
    for (String type : types) {
      text.append("*kiln_out++ =");
      for (int n = 0; n < NAMES.size(); n++) {
        String name = NAMES.get(n);
        if (!name.matches("half\\d+")
            && (!name.startsWith("double") || context.device.capabilities.doubles())) {
          text.append(" __builtin_types_compatible_p(%s, %s) ? %s :\n".formatted(type, name, n));
        }
      }
      text.append(" -1;\n*kiln_out++ = sizeof(%s);\n".formatted(type));
    }
    ByteBuffer answers = run(text + "}\n", 2 * Integer.BYTES * types.size());
    for (String type : types) {
      int name = answers.getInt();
      String element = name < 0 ? CType.struct(new TreeMap<>(), List.of()) : NAMES.get(name);
      found.put(type, new Found(element, answers.getInt()));
    }
  }

  /**
   * Finds the scalars in each struct. C cannot list members, but an initialiser gives a value to
   * each in turn, and the padding of a constant is zero. Values that are left over are ignored.
   */
  private void measure(List<String> types) {
    List<List<String>> shapes = new ArrayList<>();
    types.forEach(type -> shapes.add(new ArrayList<>(Collections.nCopies(of(type).bytes(), ONE))));
    int total = 2 * types.stream().mapToInt(type -> of(type).bytes()).sum();
    ByteBuffer answers = null;
    for (int round = 0; answers == null; round++) {
      try {
        answers = run(constants(types, shapes), total);
      } catch (OpenClException e) {
        if (round == MOST_ROUNDS || !addBraces(types, shapes, String.valueOf(e.getMessage()))) {
          throw e;
        }
      }
    }
    for (String type : types) {
      byte[] ones = new byte[of(type).bytes()];
      byte[] minusOnes = new byte[ones.length];
      answers.get(ones).get(minusOnes);
      found.put(type, new Found(CType.struct(scalars(ones, minusOnes), members), ones.length));
    }
  }

  /** A probe that copies out two constants of each type. A shape is the lines of an initialiser. */
  private String constants(List<String> types, List<List<String>> shapes) {
    var constants = new StringBuilder();
    var body = new StringBuilder("kernel void kiln_probe(global char *kiln_out) {\n");
    for (int t = 0; t < types.size(); t++) {
      for (String name : List.of("kiln_plus_" + t, "kiln_minus_" + t)) {
        String values = String.join("\n", shapes.get(t));
        constants
            .append("constant %s = {\n".formatted(declaration(types.get(t), name)))
            .append(
                SourceText.part(name, name.contains("plus") ? values : values.replace("1", "-1")))
            .append("};\n");
        body.append(copy(name, of(types.get(t)).bytes()));
      }
    }
    return constants.toString() + body + "}\n";
  }

  /**
   * The name of a row goes before its length. NVIDIA's compiler refuses {@code __typeof__} here.
   */
  private static String declaration(String type, String name) {
    return type.replaceFirst("(\\(\\))?(\\[|$)", " " + name + "$2");
  }

  private String copy(String constant, int bytes) {
    String read = "*kiln_out++ = ((constant char *) &" + constant + ")[%s];\n";
    String loop = "for (int kiln_i = 0; kiln_i < " + bytes + "; kiln_i++) ";
    if (!context.device.capabilities.driver().startsWith("NVIDIA")) {
      // The id is 0, but keeps the compiler from taking padding for any value that it likes.
      return loop + read.formatted("kiln_i + get_global_id(0)");
    }
    // NVIDIA stores a constant without the fourth queue of a vector of three, so its compiler must
    // work out each byte itself. It may then skip those of padding.
    var text = new StringBuilder(loop + "((volatile global char *) kiln_out)[kiln_i] = 0;\n");
    for (int i = 0; i < bytes; i++) {
      text.append(read.formatted(i));
    }
    return text.toString();
  }

  /**
   * C needs no inner braces, but NVIDIA's compiler does. Its errors say which values have met a
   * struct or an array, and each of those becomes a list. Returns whether there were any.
   */
  private boolean addBraces(List<String> types, List<List<String>> shapes, String log) {
    List<MatchResult> places =
        log.lines()
            .filter(line -> line.contains("error") && !line.contains("pointer"))
            .flatMap(line -> PLACE.matcher(line).results())
            .toList();
    boolean added = false;
    for (int t = 0; t < types.size(); t++) {
      var refused = new TreeSet<Integer>();
      for (MatchResult place : places) {
        if (Integer.parseInt(place.group(1)) == t) {
          refused.add(Integer.parseInt(place.group(2)) - 1);
        }
      }
      List<String> shape = shapes.get(t);
      for (int line : refused.descendingSet()) {
        if (line < shape.size() && shape.get(line).equals(ONE) && shape.size() < MOST_LINES) {
          shape.set(line, "},");
          shape.addAll(line, Collections.nCopies(of(types.get(t)).bytes(), ONE));
          shape.add(line, "{");
          added = true;
        }
      }
    }
    return added;
  }

  /** Reads the little-endian bytes of a struct whose scalars are all 1, and then all -1. */
  private static SortedMap<Integer, String> scalars(byte[] ones, byte[] minusOnes) {
    SortedMap<Integer, String> scalars = new TreeMap<>();
    for (int at = 0; at < ones.length; at++) {
      if (ones[at] == 1) {
        int size = 1;
        while (at + size < ones.length && ones[at + size] == 0 && minusOnes[at + size] == -1) {
          size++;
        }
        String integer = size == 1 ? "char" : size == 2 ? "short" : size == 4 ? "int" : "long";
        scalars.put(at, minusOnes[at] == 1 ? "bool" : integer);
      } else if (ones[at] == 0x3c) {
        scalars.put(at - 1, "half");
      } else if (ones[at] == 0x3f) {
        boolean single = ones[at - 1] == (byte) 0x80;
        scalars.put(at - (single ? 3 : 7), single ? "float" : "double");
      }
    }
    return scalars;
  }

  /** Builds the source with a probe after it, and gives the bytes that the probe wrote. */
  private ByteBuffer run(String probe, int bytes) {
    ClKernel kernel;
    // A source may have the likes of "#define float double", which the probe's names must escape.
    String undefine = NAMES.stream().map(name -> "\n#undef " + name).collect(Collectors.joining());
    cl_program program =
        context.programs.compiler.compile(
            "a probe of types", source + undefine + "\n" + probe, options);
    try {
      kernel = new ClKernel(context.device, program, "kiln_probe", 1);
    } finally {
      ClCompiler.release(program);
    }
    // Direct, because a driver may compile during the wait, which would hold up the collector.
    ByteBuffer host = ByteBuffer.allocateDirect(bytes + 1).order(ByteOrder.nativeOrder());
    ClBuffer out = ClBuffer.onDevice(context.handle, host.capacity());
    try {
      kernel.setBuffer(0, out);
      kernel.enqueue(context.serviceQueue.handle, Grid.ofGroups(1, 1), null, null);
      context.serviceQueue.readNow(out, 0, out.bytes, Pointer.to(host));
    } finally {
      out.release();
    }
    return host;
  }

  private static Map<String, Integer> sizes() {
    Map<String, Integer> sizes = new LinkedHashMap<>();
    List<String> bySize =
        List.of("char uchar", "short ushort half", "int uint float", "long ulong double");
    for (int power = 0; power < bySize.size(); power++) {
      for (String scalar : bySize.get(power).split(" ", 0)) {
        sizes.put(scalar, 1 << power);
        for (int lanes : new int[] {2, 3, 4, 8, 16}) {
          sizes.put(scalar + lanes, (lanes == 3 ? 4 : lanes) << power);
        }
      }
    }
    sizes.put("sampler_t", 0);
    return sizes;
  }
}
