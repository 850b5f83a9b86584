package dev.kiln.examples.lessons;

import static java.nio.charset.StandardCharsets.US_ASCII;

import dev.kiln.CommandQueue;
import dev.kiln.Device;
import dev.kiln.DeviceArray;
import dev.kiln.Event;
import dev.kiln.Index;
import dev.kiln.Kernel;
import dev.kiln.Range;
import dev.kiln.UserEvent;
import dev.kiln.examples.harness.About;
import dev.kiln.examples.harness.Example;
import dev.kiln.examples.harness.Plain;
import dev.kiln.examples.harness.Run;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.concurrent.CompletableFuture;

/**
 * Work can be queued before its input exists, behind a user event. An out-of-order queue lets the
 * parts overlap, and Kiln still orders the steps of each part, because they share its elements.
 */
@About(
    name = "rot13",
    summary = "An asynchronous pipeline behind a user event",
    unit = "lines",
    small = 25,
    normal = 500_000,
    most = 1 << 25)
public final class Rot13 implements Example {
  private static final String LINE = "Uryyb sebz gur xvya, jurer Wnin vf sverq!\n";
  private static final String ALPHABET = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ";
  private static final String ROTATED = "nopqrstuvwxyzabcdefghijklmNOPQRSTUVWXYZABCDEFGHIJKLM";
  private static final int PARTS = 4;

  @Kernel
  static void rotate(@Index int i, byte[] text) {
    int lower = text[i] | 0x20;
    if (lower >= 'a' && lower <= 'z') {
      text[i] = (byte) (text[i] + (lower <= 'm' ? 13 : -13));
    }
  }

  @Override
  public void run(Run run) {
    byte[] secret = LINE.repeat(run.size()).getBytes(US_ASCII);
    ByteBuffer pinned = run.device().allocatePinned(secret.length);
    byte[] plain = run.time("Kiln, with copies", () -> pipeline(run.device(), pinned, secret));
    run.say(new String(plain, 0, LINE.length(), US_ASCII));

    byte[] table = new byte[128];
    for (int c = 0; c < table.length; c++) {
      table[c] = (byte) (ALPHABET.indexOf(c) < 0 ? c : ROTATED.charAt(ALPHABET.indexOf(c)));
    }
    byte[] expected = new byte[secret.length];
    run.time(
        "Parallel Java",
        () -> Plain.parallelFor(secret.length, i -> expected[i] = table[secret[i]]));
    run.check().same("text", plain, expected);
  }

  private static byte[] pipeline(Device device, ByteBuffer pinned, byte[] secret) {
    byte[] plain = new byte[secret.length];
    try (CommandQueue queue = device.newQueue(CommandQueue.Option.OUT_OF_ORDER);
        DeviceArray<byte[]> text = device.allocate(byte[].class, secret.length);
        UserEvent inputReady = device.newUserEvent()) {
      var launcher = new Rot13Launcher(device).on(queue);
      var callbacks = new ArrayList<CompletableFuture<Void>>();
      for (Range part : Range.of(secret.length).split(PARTS)) {
        int from = part.offset(0);
        int length = part.size(0);
        ByteBuffer onHost = pinned.slice(from, length);
        DeviceArray<byte[]> onDevice = text.slice(from, length);
        queue.uploadAsync(onHost, onDevice, inputReady);
        launcher.rotateAsync(Range.of(length), onDevice);
        Event back = queue.downloadAsync(onDevice, onHost);
        callbacks.add(back.toCompletableFuture().thenRun(() -> onHost.get(0, plain, from, length)));
      }

      // Nothing has started yet.
      pinned.put(0, secret);
      inputReady.complete();
      callbacks.forEach(CompletableFuture::join);
    }
    return plain;
  }
}
