package dev.kiln.runtime.baseline;

import dev.kiln.runtime.backend.BackendQueue;
import dev.kiln.runtime.backend.Storage;
import dev.kiln.runtime.layout.ElementType;
import dev.kiln.runtime.layout.Run;
import java.util.Arrays;
import java.util.List;

/**
 * A launch's baseline of many primitives. The device compares them with a {@link Snapshot} and
 * gives a bit for each, so the host reads the Java arrays only to send them.
 */
record MaskBaseline(Storage storage, Snapshot snapshot) implements LaunchBaseline {
  @Override
  public void upload(BackendQueue queue, List<Run> runs) {
    synchronized (snapshot) {
      for (Run run : runs) {
        queue.write(storage, run);
        snapshot.take(queue, storage, run);
      }
    }
  }

  @Override
  public void downloadChanges(BackendQueue queue, List<Run> runs) {
    synchronized (snapshot) {
      runs.forEach(run -> download(queue, run));
    }
  }

  @Override
  public void release() {
    snapshot.release();
  }

  private void download(BackendQueue queue, Run run) {
    long[] masks = snapshot.changes(queue, storage, run);
    long changed = masks == null ? -1 : Arrays.stream(masks).map(Long::bitCount).sum();
    ElementType type = storage.type();
    var merger = new Merger(type);
    Run.Mover unpack =
        (block, bytes) -> {
          Object now = Blocks.unpacked(type, bytes, 2);
          if (masks == null) {
            merger.merge(block, snapshot.block(block), 0, now, 0);
          } else {
            merger.storeMarked(block, now, masks, block.position() - run.from());
          }
        };
    if (changed != 0) {
      queue.read(storage, changed == run.count() ? run : run.movedBy(unpack));
    }
  }
}
