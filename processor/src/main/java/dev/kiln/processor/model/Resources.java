package dev.kiln.processor.model;

import java.util.HexFormat;

/** Names the resources that belong to a class. */
public final class Resources {
  /** That of launchers. It rises whenever generated code expects something else of dev.kiln.spi. */
  public static final int VERSION = 2;

  private Resources() {}

  /** The path without its extension. It is ASCII, because not every file system takes more. */
  public static String stem(String binaryName) {
    var path = new StringBuilder("META-INF/kiln/");
    for (int i = 0; i < binaryName.length(); i++) {
      char c = binaryName.charAt(i);
      path.append(c < 128 ? String.valueOf(c) : "-" + HexFormat.of().toHexDigits(c));
    }
    return path.toString();
  }
}
