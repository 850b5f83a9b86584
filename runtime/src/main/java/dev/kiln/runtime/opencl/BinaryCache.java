package dev.kiln.runtime.opencl;

import dev.kiln.runtime.backend.Settings;
import java.io.File;
import java.io.IOException;
import java.lang.System.Logger.Level;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.attribute.FileTime;
import java.nio.file.attribute.PosixFilePermission;
import java.nio.file.attribute.PosixFilePermissions;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.time.Instant;
import java.util.Arrays;
import java.util.Comparator;
import java.util.HexFormat;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Built programs on disk. Drivers crash on a damaged binary, so each file starts with a digest of
 * its key and contents, and appears by an atomic rename. Any trouble only costs a rebuild.
 */
final class BinaryCache {
  private static final int DIGEST = 32;

  private record Entry(File file, long used, long bytes) {}

  private final Path folder;
  private final long limit;

  BinaryCache(Path folder, long limit) {
    this.folder = folder;
    this.limit = limit;
  }

  /** The cache that the properties ask for, or null for none. */
  static @Nullable BinaryCache configured(boolean driverCaches) {
    String chosen = System.getProperty("kiln.cache", "");
    if (chosen.equals("off") || (chosen.isEmpty() && driverCaches)) {
      return null;
    }
    String base = Objects.requireNonNullElse(System.getenv("XDG_CACHE_HOME"), "");
    Path caches =
        base.isEmpty() ? Path.of(System.getProperty("user.home"), ".cache") : Path.of(base);
    return new BinaryCache(
        chosen.isEmpty() ? caches.resolve("kiln") : Path.of(chosen),
        Settings.number("kiln.cache.bytes", 256 << 20, 0, Integer.MAX_VALUE));
  }

  byte @Nullable [] load(String key) {
    Path file = file(key);
    try {
      requirePrivate();
      if (Files.size(file) <= DIGEST || Files.size(file) > limit) {
        return null;
      }
      byte[] bytes = Files.readAllBytes(file);
      byte[] binary = Arrays.copyOfRange(bytes, Math.min(DIGEST, bytes.length), bytes.length);
      if (!Arrays.equals(Arrays.copyOf(bytes, DIGEST), digest(key, binary))) {
        return null;
      }
      if (Files.isWritable(file)) {
        Files.setLastModifiedTime(file, FileTime.from(Instant.now()));
      }
      return binary;
    } catch (NoSuchFileException e) {
      return null;
    } catch (IOException e) {
      Settings.LOG.log(Level.DEBUG, "Cannot read " + file, e);
      return null;
    }
  }

  void store(String key, byte[] binary) {
    try {
      if (isPosix()) {
        Set<PosixFilePermission> owner = PosixFilePermissions.fromString("rwx------");
        Files.createDirectories(folder, PosixFilePermissions.asFileAttribute(owner));
      } else {
        Files.createDirectories(folder);
      }
      requirePrivate();
      Path draft = Files.createTempFile(folder, "draft", ".kilnbin");
      try {
        var bytes = ByteBuffer.allocate(DIGEST + binary.length);
        Files.write(draft, bytes.put(digest(key, binary)).put(binary).array());
        Files.move(draft, file(key), StandardCopyOption.ATOMIC_MOVE);
      } finally {
        Files.deleteIfExists(draft);
      }
      trim();
    } catch (IOException e) {
      Settings.LOG.log(Level.DEBUG, "Cannot write to " + folder, e);
    }
  }

  /** Deletes the least recently used files that are over the limit. */
  private void trim() throws IOException {
    File[] files = folder.toFile().listFiles((unused, name) -> name.endsWith(".kilnbin"));
    List<Entry> newestFirst =
        Arrays.stream(Objects.requireNonNullElse(files, new File[0]))
            .map(file -> new Entry(file, file.lastModified(), file.length()))
            .sorted(Comparator.comparingLong(Entry::used).reversed())
            .toList();
    long total = 0;
    for (Entry entry : newestFirst) {
      total += entry.bytes();
      if (total > limit) {
        Files.deleteIfExists(entry.file().toPath());
      }
    }
  }

  /** Whoever can write to the folder chooses the code that the driver runs. */
  private void requirePrivate() throws IOException {
    if (isPosix()
        && Files.getPosixFilePermissions(folder).contains(PosixFilePermission.OTHERS_WRITE)) {
      throw new IOException("Other users can write to " + folder);
    }
  }

  private boolean isPosix() {
    return folder.getFileSystem().supportedFileAttributeViews().contains("posix");
  }

  private Path file(String key) {
    return folder.resolve(HexFormat.of().formatHex(digest(key, new byte[0])) + ".kilnbin");
  }

  private static byte[] digest(String key, byte[] binary) {
    try {
      var digest = MessageDigest.getInstance("SHA-256");
      digest.update(key.getBytes(StandardCharsets.UTF_8));
      return digest.digest(binary);
    } catch (NoSuchAlgorithmException e) {
      throw new AssertionError("Every JDK has SHA-256", e);
    }
  }
}
