package dev.kiln.compiler.prove;

/**
 * An int that equals a linear form if a need is met. As a fact, it says that the form is not
 * negative.
 */
record Known(Linear form, Need need) {
  static Known of(long constant) {
    return new Known(Linear.of(constant), Need.NONE);
  }

  Known minus(Known other, long more) {
    return new Known(form.minus(other.form).plus(-more), need.and(other.need));
  }
}
