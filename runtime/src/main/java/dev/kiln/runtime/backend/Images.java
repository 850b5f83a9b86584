package dev.kiln.runtime.backend;

import dev.kiln.Image2D;
import java.util.List;
import java.util.Optional;

/** A back end's images. The elements of an image's storage are its channels. */
public interface Images {
  /** A new image, with any contents. It throws if the device cannot hold such an image. */
  Storage allocate(Image2D.Format format, int width, int height);

  /** Starts to set a new image to zeros. */
  Command clear(BackendQueue queue, Storage image);

  /** Starts a copy of a whole image, to or from the elements of an array from a position on. */
  Command copy(
      BackendQueue queue,
      Storage image,
      Storage array,
      int position,
      boolean toImage,
      List<Command> after);

  /** The Java array that is the image, if kernels run in Java. */
  Optional<Object> inJava(Storage image);
}
