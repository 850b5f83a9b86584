package dev.kiln.runtime.check;

import dev.kiln.runtime.backend.Fault;

/** Carries a fault or a finding out of a launch. */
final class Stop extends RuntimeException {
  private static final long serialVersionUID = 1;

  final transient Fault fault;

  Stop(Fault fault) {
    super(null, null, false, false);
    this.fault = fault;
  }
}
