package dev.kiln.runtime.jtp;

import dev.kiln.Subgroup;

/** The subgroup of an item that runs the user's own method. */
record ThreadLanes(Item item, int size) implements Subgroup {
  @Override
  public int lane() {
    return item.number() % size;
  }

  @Override
  public int id() {
    return item.number() / size;
  }

  @Override
  public int count() {
    return item.items() / size;
  }

  @Override
  public void barrier() {
    item.laneBarrier.run();
  }

  @Override
  public int shuffle(int value, int from) {
    return item.exchange(value, id() * size + Math.floorMod(from, size), item.laneBarrier);
  }

  @Override
  public int ballot(boolean vote) {
    return sum(vote ? 1 << lane() : 0);
  }
}
