package dev.kiln.runtime.backend;

import dev.kiln.KilnException;
import dev.kiln.ProgramKernel;
import dev.kiln.runtime.backend.OpenClC.Formal;
import dev.kiln.runtime.backend.OpenClC.Signature;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.EOFException;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/**
 * A driver's binary, with what is needed to use it safely; see docs/formats.md.
 *
 * @param target the device and the driver that made it
 */
@SuppressWarnings("ArrayRecordComponent") // Saved programs are never compared.
public record SavedProgram(
    String target, String options, List<Signature> signatures, byte[] binary) {
  private static final String MAGIC = "kiln-program ";
  private static final String HEADER = MAGIC + "1\n";
  private static final int DIGEST = 32;
  private static final String DAMAGED =
      "The binary is damaged or cut short. Compile the source again.";

  public byte[] encode() {
    var bytes = new ByteArrayOutputStream();
    try (var out = new DataOutputStream(bytes)) {
      out.writeBytes(HEADER);
      write(out, target);
      write(out, options);
      out.writeInt(signatures.size());
      for (Signature signature : signatures) {
        write(out, signature.name());
        out.writeInt(signature.formals().size());
        for (Formal formal : signature.formals()) {
          write(out, formal.parameter().name());
          write(out, formal.parameter().type());
          write(out, formal.parameter().space().name());
          out.writeBoolean(formal.parameter().written());
          write(out, formal.element());
          out.writeInt(formal.bytes());
        }
      }
      out.writeInt(binary.length);
      out.write(binary);
      out.write(digest(bytes.toByteArray(), bytes.size()));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    return bytes.toByteArray();
  }

  public static SavedProgram decode(byte[] saved) {
    String start =
        new String(saved, 0, Math.min(saved.length, HEADER.length()), StandardCharsets.US_ASCII);
    if (!start.startsWith(MAGIC)) {
      throw new KilnException("These bytes do not come from Program.binary()");
    } else if (start.length() == HEADER.length() && !start.equals(HEADER)) {
      throw new KilnException(
          "The binary is in a later format than '" + HEADER.strip() + "'. Upgrade Kiln.");
    }
    int end = saved.length - DIGEST;
    if (end < HEADER.length()
        || !Arrays.equals(digest(saved, end), Arrays.copyOfRange(saved, end, saved.length))) {
      throw new KilnException(DAMAGED);
    }
    try (var in =
        new DataInputStream(
            new ByteArrayInputStream(saved, HEADER.length(), end - HEADER.length()))) {
      String target = text(in);
      String options = text(in);
      List<Signature> signatures = new ArrayList<>();
      for (int left = in.readInt(); left > 0; left--) {
        signatures.add(new Signature(text(in), formals(in)));
      }
      return new SavedProgram(target, options, signatures, bytes(in));
    } catch (IOException | IllegalArgumentException e) {
      throw new KilnException(DAMAGED, e);
    }
  }

  private static List<Formal> formals(DataInputStream in) throws IOException {
    List<Formal> formals = new ArrayList<>();
    for (int left = in.readInt(); left > 0; left--) {
      var parameter =
          new OpenClC.Parameter(
              text(in), text(in), ProgramKernel.Space.valueOf(text(in)), in.readBoolean());
      formals.add(new Formal(parameter, text(in), in.readInt()));
    }
    return formals;
  }

  private static void write(DataOutputStream out, String text) throws IOException {
    byte[] bytes = text.getBytes(StandardCharsets.UTF_8);
    out.writeInt(bytes.length);
    out.write(bytes);
  }

  private static String text(DataInputStream in) throws IOException {
    return new String(bytes(in), StandardCharsets.UTF_8);
  }

  private static byte[] bytes(DataInputStream in) throws IOException {
    int length = in.readInt();
    if (length > in.available()) {
      throw new EOFException();
    }
    return in.readNBytes(length);
  }

  private static byte[] digest(byte[] bytes, int length) {
    try {
      var digest = MessageDigest.getInstance("SHA-256");
      digest.update(bytes, 0, length);
      return digest.digest();
    } catch (NoSuchAlgorithmException e) {
      throw new AssertionError("Every JDK has SHA-256", e);
    }
  }
}
