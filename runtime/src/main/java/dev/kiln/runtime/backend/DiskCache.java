package dev.kiln.runtime.backend;

import java.io.ByteArrayOutputStream;
import java.io.File;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.lang.System.Logger.Level;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.attribute.FileTime;
import java.nio.file.attribute.PosixFileAttributes;
import java.nio.file.attribute.PosixFilePermission;
import java.nio.file.attribute.PosixFilePermissions;
import java.nio.file.attribute.UserPrincipal;
import java.security.DigestOutputStream;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.time.Instant;
import java.util.Arrays;
import java.util.Comparator;
import java.util.HexFormat;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.atomic.AtomicBoolean;
import org.jspecify.annotations.Nullable;

/**
 * Built programs and plans on disk. Drivers crash on a damaged binary, so each file starts with a
 * digest of its key and contents, and appears by an atomic rename. Any trouble only costs a
 * rebuild.
 */
public final class DiskCache {
  private static final int DIGEST = 32;

  private record Entry(File file, long used, long bytes) {}

  private final Path folder;
  private final long limit;
  private final AtomicBoolean warned = new AtomicBoolean();

  DiskCache(Path folder, long limit) {
    this.folder = folder;
    this.limit = limit;
  }

  /** The cache that the properties ask for, or null for none. */
  public static @Nullable DiskCache configured(boolean driverCaches) {
    String chosen = System.getProperty("kiln.cache", "");
    if (chosen.equals("off") || (chosen.isEmpty() && driverCaches)) {
      return null;
    }
    String base = Objects.requireNonNullElse(System.getenv("XDG_CACHE_HOME"), "");
    long limit = Settings.number("kiln.cache.bytes", 256 << 20, 0, Integer.MAX_VALUE);
    try {
      if (!chosen.isEmpty()) {
        return new DiskCache(Path.of(chosen), limit);
      }
      Path caches =
          Path.of(base).isAbsolute()
              ? Path.of(base)
              : Path.of(System.getProperty("user.home"), ".cache");
      // For a user without an account, as in many containers, the home is "?".
      return caches.isAbsolute() ? new DiskCache(caches.resolve("kiln"), limit) : null;
    } catch (InvalidPathException e) {
      Settings.LOG.log(Level.WARNING, "There is no binary cache: " + e.getMessage());
      return null;
    }
  }

  public byte @Nullable [] load(String key) {
    Path file = file(key);
    try {
      requirePrivate(folder);
      requirePrivate(file);
      long size = Files.size(file);
      // The first pass keeps a large foreign file out of the heap.
      if (!Files.isRegularFile(file)
          || size <= DIGEST
          || size > limit
          || !read(key, file, OutputStream.nullOutputStream())) {
        return null;
      }
      var binary = new ByteArrayOutputStream((int) size);
      if (!read(key, file, binary)) {
        return null;
      }
      if (Files.isWritable(file)) {
        Files.setLastModifiedTime(file, FileTime.from(Instant.now()));
      }
      return binary.toByteArray();
    } catch (NoSuchFileException e) {
      return null;
    } catch (IOException e) {
      Settings.LOG.log(Level.DEBUG, "Cannot read " + file, e);
      return null;
    }
  }

  /** Copies the binary out of a file, and says whether it has the digest that the file states. */
  private static boolean read(String key, Path file, OutputStream binary) throws IOException {
    try (InputStream in = Files.newInputStream(file)) {
      byte[] stated = in.readNBytes(DIGEST);
      MessageDigest digest = digest(key);
      in.transferTo(new DigestOutputStream(binary, digest));
      return Arrays.equals(stated, digest.digest());
    }
  }

  public void store(String key, byte[] binary) {
    if (binary.length > limit - DIGEST) {
      return; // It would push out all the others, and then itself.
    }
    try {
      if (isPosix()) {
        Set<PosixFilePermission> owner = PosixFilePermissions.fromString("rwx------");
        Files.createDirectories(folder, PosixFilePermissions.asFileAttribute(owner));
      } else {
        Files.createDirectories(folder);
      }
      requirePrivate(folder);
      Path draft = Files.createTempFile(folder, "draft", ".kilnbin");
      try {
        var bytes = ByteBuffer.allocate(DIGEST + binary.length);
        Files.write(draft, bytes.put(digest(key).digest(binary)).put(binary).array());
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

  /** Whoever can write to the cache chooses the code that the driver runs. */
  private void requirePrivate(Path path) throws IOException {
    if (!isPosix()) {
      return;
    }
    PosixFileAttributes found = Files.readAttributes(path, PosixFileAttributes.class);
    if (found.permissions().contains(PosixFilePermission.OTHERS_WRITE)
        || found.permissions().contains(PosixFilePermission.GROUP_WRITE)
        || !(found.owner().getName().equals("root") || found.owner().equals(user()))) {
      String problem = "The binary cache ignores " + path + ", as other users can write to it";
      if (!warned.getAndSet(true)) {
        Settings.LOG.log(Level.WARNING, problem);
      }
      throw new IOException(problem);
    }
  }

  /** A user without an account has no name to look up, but owns its process. */
  private UserPrincipal user() throws IOException {
    Path process = Path.of("/proc/self");
    return Files.exists(process)
        ? Files.getOwner(process)
        : folder
            .getFileSystem()
            .getUserPrincipalLookupService()
            .lookupPrincipalByName(System.getProperty("user.name"));
  }

  private boolean isPosix() {
    return folder.getFileSystem().supportedFileAttributeViews().contains("posix");
  }

  private Path file(String key) {
    return folder.resolve(HexFormat.of().formatHex(digest(key).digest()) + ".kilnbin");
  }

  private static MessageDigest digest(String key) {
    try {
      var digest = MessageDigest.getInstance("SHA-256");
      digest.update(key.getBytes(StandardCharsets.UTF_8));
      return digest;
    } catch (NoSuchAlgorithmException e) {
      throw new AssertionError("Every JDK has SHA-256", e);
    }
  }
}
