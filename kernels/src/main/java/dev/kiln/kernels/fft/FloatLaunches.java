package dev.kiln.kernels.fft;

import dev.kiln.CommandQueue;
import dev.kiln.Device;
import dev.kiln.DeviceArray;
import dev.kiln.Event;
import dev.kiln.Range;
import dev.kiln.kernels.base.Sizes;

// Twins: double
/** Launches the kernels for {@code float}. */
@SuppressWarnings("cast") // The scale is a double, so one twin's casts of it do nothing.
record FloatLaunches(
    FloatTilesLauncher tiles, FloatChunksLauncher chunks, FloatChirpsLauncher chirps)
    implements Launches<float[]> {
  FloatLaunches(Device device) {
    this(
        new FloatTilesLauncher(device),
        new FloatChunksLauncher(device),
        new FloatChirpsLauncher(device));
  }

  @Override
  public Launches<float[]> on(CommandQueue queue) {
    return new FloatLaunches(tiles.on(queue), chunks.on(queue), chirps.on(queue));
  }

  @Override
  public Event tiles(
      Pass pass,
      Tile tile,
      TileMemory memory,
      Scaling scaling,
      DeviceArray<float[]> in,
      DeviceArray<float[]> out,
      Event... after) {
    Range range = Sizes.groups(Sizes.divideUp(pass.lines(), tile.lines()), tile.group());
    int stages = tile.stagesCode();
    int layout = tile.layoutCode(pass);
    float scale = (float) scaling.scale();
    return tiles.tilesAsync(
        range,
        stages,
        layout,
        memory.gaps(),
        memory.length(),
        pass.lines(),
        pass.inStride(),
        pass.outStride(),
        pass.inner(),
        scaling.sign(),
        scale,
        in,
        out,
        after);
  }

  @Override
  public Event bluestein(
      Axis rows,
      GpuForm.Choice choice,
      Scaling scaling,
      DeviceArray<float[]> filter,
      DeviceArray<float[]> spectrum,
      DeviceArray<float[]> in,
      DeviceArray<float[]> out,
      Event... after) {
    Tile tile = choice.tile();
    return tiles.bluesteinAsync(
        Sizes.groups(Sizes.divideUp(rows.lines(), tile.lines()), tile.group()),
        tile.stagesCode(),
        TileCode.layout(tile.items(), tile.lines(), 0, 0, 0),
        choice.memory().gaps(),
        choice.memory().length(),
        rows.lines(),
        rows.length(),
        filter,
        spectrum,
        scaling.sign(),
        (float) (scaling.scale() / tile.length()),
        in,
        out,
        after);
  }

  @Override
  public Event chunks(
      Pass pass,
      int width,
      Scaling scaling,
      DeviceArray<float[]> in,
      DeviceArray<float[]> out,
      Event... after) {
    Range range = Sizes.chunks(Sizes.divideUp(pass.lines(), width));
    int length = pass.length();
    int matrix = (length + Radices.LARGEST_ODD) * width;
    float scale = (float) scaling.scale();
    return chunks.chunksAsync(
        range,
        matrix,
        matrix,
        2 * length,
        length,
        2 * width,
        length,
        width,
        pass.lines(),
        pass.inStride(),
        pass.outStride(),
        pass.inner(),
        scaling.sign(),
        scale,
        in,
        out,
        after);
  }

  @Override
  public Event filter(int length, int padded, DeviceArray<float[]> filter) {
    return chirps.filterAsync(Range.of(padded), length, padded, filter);
  }

  @Override
  public Event gather(
      Axis axis,
      int first,
      Axis piece,
      Scaling scaling,
      DeviceArray<float[]> in,
      DeviceArray<float[]> work,
      Event... after) {
    return chirps.gatherAsync(
        Range.of(piece.values()),
        axis.length(),
        axis.stride(),
        first,
        piece.length(),
        piece.stride(),
        scaling.sign(),
        in,
        work,
        after);
  }

  @Override
  public Event multiply(Axis piece, DeviceArray<float[]> spectrum, DeviceArray<float[]> work) {
    return chirps.multiplyAsync(
        Range.of(piece.values()), piece.length(), piece.stride(), spectrum, work);
  }

  @Override
  public Event scatter(
      Axis axis,
      int first,
      Axis piece,
      Scaling scaling,
      DeviceArray<float[]> work,
      DeviceArray<float[]> out) {
    return chirps.scatterAsync(
        Range.of(piece.values()),
        axis.length(),
        axis.stride(),
        first,
        piece.length(),
        piece.stride(),
        scaling.sign(),
        (float) scaling.scale(),
        work,
        out);
  }
}
