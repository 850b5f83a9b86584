package dev.kiln.runtime.jtp;

import dev.kiln.Image2D;
import dev.kiln.runtime.backend.Backend;
import dev.kiln.runtime.backend.BackendQueue;
import dev.kiln.runtime.backend.Command;
import dev.kiln.runtime.backend.Images;
import dev.kiln.runtime.backend.Storage;
import dev.kiln.runtime.layout.ElementType;
import java.util.List;
import java.util.Optional;

/** On JTP, an image is an array of its channels. */
record JtpImages(Backend backend) implements Images {
  @Override
  public Storage allocate(Image2D.Format format, int width, int height) {
    return backend.allocate(
        ElementType.of(format.arrayType()), new int[] {width * height * format.channels()});
  }

  @Override
  public Command clear(BackendQueue queue, Storage image) {
    return Command.Done.NOTHING; // New Java arrays are clear.
  }

  @Override
  public Command copy(
      BackendQueue queue,
      Storage image,
      Storage array,
      int position,
      boolean toImage,
      List<Command> after) {
    return toImage
        ? queue.copy(array, position, image, 0, image.count(), after)
        : queue.copy(image, 0, array, position, image.count(), after);
  }

  @Override
  public Optional<Object> inJava(Storage image) {
    return Optional.of(((JtpStorage) image).leaf(0));
  }
}
