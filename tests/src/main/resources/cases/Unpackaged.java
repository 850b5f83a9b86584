import dev.kiln.*;

/** The default package, and kernels in types that are not classes. */
public class Unpackaged {
  @Kernel public static void doubles(@Index int i, int[] a) { a[i] *= 2; }

  interface InAnInterface {
    @Kernel static void negates(@Index int i, int[] a) { a[i] = -a[i]; }
  }

  enum InAnEnum {
    ;

    @Kernel static void inverts(@Index int i, int[] a) { a[i] = ~a[i]; }
  }
}
