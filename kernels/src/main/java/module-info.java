/** Tuned algorithms, written as Kiln kernels. */
module dev.kiln.kernels {
  requires transitive dev.kiln;
  requires static org.jspecify;

  exports dev.kiln.kernels;
}
