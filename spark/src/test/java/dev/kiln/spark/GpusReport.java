package dev.kiln.spark;

import dev.kiln.Device;

/** Shows the device for each address on the command line, to compare with nvidia-smi. */
final class GpusReport {
  private GpusReport() {}

  public static void main(String[] addresses) {
    for (String address : addresses) {
      Device device = Gpus.at(address);
      System.out.println(address + " is " + Gpus.identify(device));
    }
  }
}
