package dev.kiln.examples.files;

import java.awt.image.BufferedImage;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import javax.imageio.IIOImage;
import javax.imageio.ImageIO;
import javax.imageio.ImageTypeSpecifier;
import javax.imageio.ImageWriter;
import javax.imageio.metadata.IIOMetadata;
import javax.imageio.metadata.IIOMetadataNode;
import javax.imageio.stream.MemoryCacheImageOutputStream;

/** Writes pictures. */
public final class Pictures {
  private static final String GIF = "javax_imageio_gif_image_1.0";

  private Pictures() {}

  public static void writePng(BufferedImage picture, Path file) throws IOException {
    try (OutputStream out = Files.newOutputStream(file)) {
      ImageIO.write(picture, "png", out);
    }
  }

  /** Writes an animation that rests on its last frame, and then starts again. */
  public static void writeGif(List<BufferedImage> frames, Path file) throws IOException {
    ImageWriter writer = ImageIO.getImageWritersByFormatName("gif").next();
    try (OutputStream out = Files.newOutputStream(file);
        var stream = new MemoryCacheImageOutputStream(out)) {
      writer.setOutput(stream);
      writer.prepareWriteSequence(null);
      for (int i = 0; i < frames.size(); i++) {
        BufferedImage frame = frames.get(i);
        IIOMetadata metadata = writer.getDefaultImageMetadata(new ImageTypeSpecifier(frame), null);
        metadata.setFromTree(GIF, controls(frame, i == 0, i == frames.size() - 1 ? 150 : 8));
        writer.writeToSequence(new IIOImage(frame, null, metadata), null);
      }
      writer.endWriteSequence();
    } finally {
      writer.dispose();
    }
  }

  /** Has no colour table, so the writer chooses one for the frame. */
  private static IIOMetadataNode controls(BufferedImage frame, boolean first, int centiseconds) {
    var root = new IIOMetadataNode(GIF);
    // Without a valid size here, the writer silently drops all the rest.
    IIOMetadataNode place = child(root, "ImageDescriptor");
    place.setAttribute("imageLeftPosition", "0");
    place.setAttribute("imageTopPosition", "0");
    place.setAttribute("imageWidth", Integer.toString(frame.getWidth()));
    place.setAttribute("imageHeight", Integer.toString(frame.getHeight()));
    place.setAttribute("interlaceFlag", "FALSE");
    IIOMetadataNode control = child(root, "GraphicControlExtension");
    control.setAttribute("disposalMethod", "none");
    control.setAttribute("userInputFlag", "FALSE");
    control.setAttribute("transparentColorFlag", "FALSE");
    control.setAttribute("transparentColorIndex", "0");
    control.setAttribute("delayTime", Integer.toString(centiseconds));
    if (first) {
      IIOMetadataNode loop = child(child(root, "ApplicationExtensions"), "ApplicationExtension");
      loop.setAttribute("applicationID", "NETSCAPE");
      loop.setAttribute("authenticationCode", "2.0");
      loop.setUserObject(new byte[] {1, 0, 0});
    }
    return root;
  }

  private static IIOMetadataNode child(IIOMetadataNode parent, String name) {
    var child = new IIOMetadataNode(name);
    parent.appendChild(child);
    return child;
  }
}
