package dev.kiln.examples.particles;

/** A place and a velocity, in units of the force's reach and of time steps. */
record Particle(float x, float y, float vx, float vy, int id) {
  static final int KINDS = 5;

  /** Particles nearer than this repel each other, whatever their kinds. */
  static final float CORE = 0.3f;

  /** The share of its velocity that a particle keeps from one step to the next. */
  static final float DRAG = 0.7f;

  /** Forces are added as whole numbers of this many parts, so that their order does not matter. */
  static final float PARTS = 65_536;

  /** The change of velocity from one part of force. */
  static final float KICK = 0.003f / PARTS;

  int kind() {
    return id % KINDS;
  }

  int column() {
    return (int) x;
  }

  int row() {
    return (int) y;
  }
}
