package dev.kiln.runtime.check;

import dev.kiln.runtime.backend.Job;
import dev.kiln.runtime.backend.Settings;
import dev.kiln.runtime.backend.Storage;
import dev.kiln.runtime.jtp.JtpBackend;
import dev.kiln.runtime.layout.ElementType;
import java.lang.System.Logger.Level;
import java.lang.reflect.Array;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;

/** The race checker as a device. */
public final class CheckBackend extends JtpBackend {
  /** By kernel. They are unloaded with the classes that own them. */
  private static final ClassValue<Map<String, Optional<Listing>>> LISTINGS =
      new ClassValue<>() {
        @Override
        protected Map<String, Optional<Listing>> computeValue(Class<?> owner) {
          return new ConcurrentHashMap<>();
        }
      };

  public CheckBackend() {
    super("Race checker");
  }

  @Override
  public boolean sharesHostMemory() {
    return false;
  }

  @Override
  public Storage mirror(ElementType type, List<Object> leaves) {
    int[] lengths = leaves.stream().mapToInt(Array::getLength).toArray();
    return allocate(type, lengths);
  }

  @Override
  public Task prepare(Job job) {
    Optional<Listing> listing =
        LISTINGS.get(job.body().owner()).computeIfAbsent(job.kernel().name(), unused -> load(job));
    return listing.isPresent() ? new CheckLaunch(job, listing.get()) : super.prepare(job);
  }

  private static Optional<Listing> load(Job job) {
    Job.Body body = job.body();
    Optional<Listing> listing =
        ListingReader.read(
            "The checker's code of " + body.owner().getName(),
            body.resource().apply(".check"),
            "",
            job.kernel().name());
    if (listing.isEmpty()) {
      Settings.LOG.log(
          Level.WARNING,
          job.name()
              + " runs without the race checker, because its Java twin is not in the kernel"
              + " language, or reads fields");
    }
    return listing;
  }
}
