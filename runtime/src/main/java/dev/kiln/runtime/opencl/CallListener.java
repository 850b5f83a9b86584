package dev.kiln.runtime.opencl;

/** Sees every call to OpenCL. Tests use one to count what is live, and to make calls fail. */
public interface CallListener {
  /** The error with which the next call fails instead of being made, or 0. Releases are spared. */
  int beforeCall();

  /** Told of each new reference to an object. An event is told before the call that fills it. */
  void retained(Object handle);

  /** Told before a reference is given up. */
  void released(Object handle);
}
