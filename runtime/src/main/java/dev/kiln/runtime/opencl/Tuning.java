package dev.kiln.runtime.opencl;

import dev.kiln.runtime.backend.Settings;
import dev.kiln.runtime.backend.Workers;

/** The constants of one device that system properties override. docs/devices.md explains them. */
final class Tuning {
  final int group;
  final int groupWidth;
  final int leastGroup;
  final int reduceGroup;
  final int reduceGroups;
  final int eventEvery;
  final long poolBytes;
  final boolean staging;
  final long stagingLeast;
  final int stagingChunk;
  final int stagingThreads;
  final long bytesPerThread;

  Tuning(ClDevice device) {
    boolean cpu = device.isCpu();
    int units = Math.max(1, device.capabilities.computeUnits());
    long memory = device.capabilities.globalMemory();
    group = Settings.count("kiln.group", 256);
    groupWidth = Settings.count("kiln.group.width", 32);
    leastGroup = Settings.count("kiln.group.least", cpu ? group : 64);
    reduceGroup = Integer.highestOneBit(Settings.count("kiln.reduce.group", 256));
    reduceGroups = Settings.count("kiln.reduce.groups", Integer.highestOneBit(8 * units));
    eventEvery = Settings.count("kiln.events.every", 8);
    poolBytes = bytes("kiln.pool", cpu ? Math.min(memory / 4, 1L << 30) : memory / 4);
    staging = Settings.flag("kiln.staging", !cpu);
    stagingLeast = bytes("kiln.staging.least", 256 << 10);
    stagingChunk = (int) Settings.number("kiln.staging.chunk", 2 << 20, 1 << 12, 1 << 30);
    stagingThreads = Settings.count("kiln.staging.threads", Math.min(8, Workers.CORES));
    bytesPerThread = Settings.count("kiln.staging.share", 1 << 20);
  }

  private static long bytes(String property, long fallback) {
    return Settings.number(property, fallback, 0, Long.MAX_VALUE);
  }
}
