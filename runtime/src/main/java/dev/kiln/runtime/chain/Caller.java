package dev.kiln.runtime.chain;

import dev.kiln.KilnException;
import dev.kiln.runtime.launch.Unlinked;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;
import java.util.function.Predicate;

/** A call that the processor has not linked. It may still have a kernel, known by its line. */
record Caller(StackWalker.StackFrame frame, String callee) {
  private static final ClassValue<Map<String, Object>> KNOWN =
      new ClassValue<>() {
        @Override
        protected Map<String, Object> computeValue(Class<?> type) {
          return new ConcurrentHashMap<>();
        }
      };

  /** The code that has called into those classes. */
  static Caller of(Predicate<Class<?>> called) {
    return StackWalker.getInstance(StackWalker.Option.RETAIN_CLASS_REFERENCE)
        .walk(
            frames -> {
              var rest =
                  frames.dropWhile(frame -> !called.test(frame.getDeclaringClass())).iterator();
              StackWalker.StackFrame callee = rest.next();
              StackWalker.StackFrame next = rest.next();
              for (; called.test(next.getDeclaringClass()); next = rest.next()) {
                callee = next;
              }
              return new Caller(next, callee.getMethodName());
            });
  }

  <T> Optional<T> site(Class<T> type, Function<Site, T> make) {
    Class<?> owner = frame.getDeclaringClass();
    Object known =
        KNOWN
            .get(owner)
            .computeIfAbsent(
                callee + ":" + frame.getLineNumber(),
                key ->
                    Unlinked.of(owner)
                        .flatMap(file -> file.entry(key).map(text -> make.apply(site(file, text))))
                        .orElse(null));
    return Optional.ofNullable(type.cast(known));
  }

  private Site site(Unlinked file, String entry) {
    if (entry.isEmpty()) {
      throw new KilnException(
          ("Kiln cannot find the kernel of the call at %s, because the compiler kept its class in"
                  + " memory. Give the call a line of its own, or let the IDE delegate to Maven or Gradle.")
              .formatted(this));
    }
    String[] parts = entry.split(" ", 2);
    return new Site(file.kernels(), parts[0], parts[1]);
  }

  @Override
  public String toString() {
    return frame.toStackTraceElement().toString();
  }
}
