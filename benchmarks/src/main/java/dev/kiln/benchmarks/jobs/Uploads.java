package dev.kiln.benchmarks.jobs;

import dev.kiln.Device;
import dev.kiln.DeviceArray;
import java.util.ArrayList;
import java.util.List;

/** Arrays on a device that are freed together. */
public final class Uploads implements AutoCloseable {
  private final Device device;
  private final List<DeviceArray<?>> arrays = new ArrayList<>();

  /** Starts with none. */
  public Uploads(Device device) {
    this.device = device;
  }

  /** Returns the device. */
  public Device device() {
    return device;
  }

  /** Copies an array to the device. */
  public <A> DeviceArray<A> of(A array) {
    DeviceArray<A> copy = device.upload(array);
    arrays.add(copy);
    return copy;
  }

  @Override
  public void close() {
    arrays.forEach(DeviceArray::close);
  }
}
