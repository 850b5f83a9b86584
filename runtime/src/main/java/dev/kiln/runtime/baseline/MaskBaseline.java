package dev.kiln.runtime.baseline;

import dev.kiln.runtime.backend.BackendQueue;
import dev.kiln.runtime.backend.Storage;
import dev.kiln.runtime.layout.ElementType;
import dev.kiln.runtime.layout.Run;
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
    Masks masks = snapshot.changes(queue, storage, run);
    ElementType type = storage.type();
    if (masks == null) {
      Run.Mover merge =
          (block, bytes) ->
              new Merger(type)
                  .merge(block, snapshot.block(block), 0, Blocks.unpacked(type, bytes, 2), 0);
      queue.read(storage, run.movedBy(merge));
    } else if (masks.areAll(true, run.from(), run.count())) {
      queue.read(storage, run);
    } else if (!masks.areAll(false, run.from(), run.count())) {
      queue.read(storage, run.movedBy((block, bytes) -> masks.store(type, block, bytes)));
    }
  }
}
