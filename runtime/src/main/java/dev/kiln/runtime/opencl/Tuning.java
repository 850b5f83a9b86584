package dev.kiln.runtime.opencl;

import dev.kiln.runtime.backend.Settings;

/** The settings of one device that system properties override. docs/devices.md explains them. */
final class Tuning {
  final long poolBytes;
  final boolean staging;
  final int stagingChunk;

  Tuning(ClDevice device) {
    boolean cpu = device.isCpu();
    long quarter = device.capabilities.globalMemory() / 4;
    long pool = cpu ? Math.min(quarter, 1L << 30) : quarter;
    poolBytes = Settings.number("kiln.pool", pool, 0, Long.MAX_VALUE);
    staging = Settings.flag("kiln.staging", !cpu) || !device.writesArrays();
    stagingChunk = (int) Settings.number("kiln.staging.chunk", 8 << 20, 1 << 12, 32 << 20);
  }
}
