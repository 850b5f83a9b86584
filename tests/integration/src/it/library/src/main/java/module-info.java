module shapes {
  requires transitive dev.kiln;

  exports shapes;
  exports shapes.closed;

  opens shapes to dev.kiln;
}
