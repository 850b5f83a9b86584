package dev.kiln.runtime.launch;

import dev.kiln.runtime.backend.Command;
import dev.kiln.runtime.backend.Work;
import java.util.List;

/** A launch in a recording. It follows the tuner, as the launch would if it were made each time. */
final class RecordedLaunch implements Work {
  /** The reserved form of it, which most runs start. */
  private volatile PreparedLaunch usual;

  private Runnable release = () -> {};

  RecordedLaunch(PreparedLaunch prepared) {
    usual = prepared;
  }

  @Override
  public Runnable reserve() {
    adopt(usual);
    return this::release;
  }

  @Override
  public Work again() {
    PreparedLaunch before = usual;
    PreparedLaunch next = before.again();
    if (!next.equals(before) && !next.isPassing()) {
      adopt(next);
    }
    return next;
  }

  /** A run may have yet to start the earlier form, so that is left to the collector. */
  private synchronized void adopt(PreparedLaunch next) {
    release = next.reserve();
    usual = next;
  }

  private synchronized void release() {
    release.run();
  }

  @Override
  public Command start(List<Command> after) {
    throw new AssertionError("A run starts what again() gives");
  }

  @Override
  public boolean waitsOnHost() {
    return usual.waitsOnHost();
  }

  @Override
  public String variantName() {
    return usual.variantName();
  }
}
