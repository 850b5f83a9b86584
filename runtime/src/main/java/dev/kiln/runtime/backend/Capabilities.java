package dev.kiln.runtime.backend;

import dev.kiln.Device;
import dev.kiln.Platform;
import java.util.List;

/** What a device is and what it can do. Sizes of memory are in bytes. */
public record Capabilities(
    String name,
    Device.Type type,
    String vendor,
    String version,
    Platform platform,
    String driver,
    int computeUnits,
    int maxGroupSize,
    long globalMemory,
    long maxAllocation,
    long localMemory,
    long constantMemory,
    boolean doubles,
    boolean images,
    boolean sharedMemory,
    List<String> extensions) {}
