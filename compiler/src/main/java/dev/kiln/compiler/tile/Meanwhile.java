package dev.kiln.compiler.tile;

/**
 * The work of a turn of a loop for a later one, which a product runs where it costs least.
 *
 * @param loads starts copies and loads
 * @param decoding uses what those loads brought
 */
record Meanwhile(Runnable loads, Runnable decoding) {
  static final Meanwhile NOTHING = new Meanwhile(() -> {}, () -> {});

  void round(Runnable product) {
    loads.run();
    product.run();
    decoding.run();
  }
}
