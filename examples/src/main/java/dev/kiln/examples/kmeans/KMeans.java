package dev.kiln.examples.kmeans;

import dev.kiln.Device;
import dev.kiln.examples.files.DecimalMark;
import dev.kiln.examples.files.Table;
import dev.kiln.examples.harness.About;
import dev.kiln.examples.harness.Example;
import dev.kiln.examples.harness.Run;
import dev.kiln.examples.paint.Canvas;
import dev.kiln.examples.paint.Palette;
import java.awt.image.BufferedImage;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.SplittableRandom;
import java.util.stream.Stream;
import org.apache.commons.csv.CSVFormat;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** Clusters the rows of a table, or the stars of a generated galaxy. */
@About(
    name = "kmeans",
    summary = "Clustering, split across the named devices",
    unit = "generated points",
    small = 3001,
    normal = 2_000_000,
    most = 1 << 29)
public final class KMeans implements Example {
  private static final int PIXELS = 800;

  @Option(
      names = {"-i", "--input"},
      paramLabel = "CSV",
      description = "A table with a point in each row.")
  @Nullable Path input;

  @Option(
      names = "--columns",
      split = ",",
      paramLabel = "NAME",
      description = "The columns to use, by name or from 1. The default is all that hold numbers.")
  List<String> columns = List.of();

  @Option(
      names = "--header",
      description = "The first full row is a header, even if it has numbers.")
  boolean header;

  @Option(
      names = "--decimal",
      paramLabel = "point|comma",
      description = "The decimal mark, if the table leaves it in doubt.")
  @Nullable DecimalMark decimal;

  @Option(
      names = {"-k", "--clusters"},
      description = "The default is 24, or 3 for a table.")
  @Nullable Integer clusters;

  @Option(names = "--rounds", description = "The most rounds to run. The default is 50.")
  int rounds = 50;

  @Override
  public void run(Run run) throws IOException {
    Table table = input == null ? galaxy(run.size()) : Table.read(input, columns, header, decimal);
    table.notes().forEach(run::say);
    var points = new Points(table.columns());
    int k = clusters != null ? clusters : Math.min(input == null ? 24 : 3, points.count);
    if (k < 1 || k > points.count) {
      throw new IllegalArgumentException(
          "--clusters must be from 1 to the number of points, " + points.count + ".");
    }
    if (rounds < 1) {
      throw new IllegalArgumentException("--rounds must be at least 1.");
    }
    run.say(
        points.count + " points of " + String.join(", ", table.names()) + "; " + k + " clusters");
    for (Device device : run.devices()) {
      boolean local = Share.fitsLocalMemory(device, k, points.dimensions);
      run.say("Sums in " + (local ? "local" : "global") + " memory on " + device.name());
    }

    float[] seeds = points.seeds(k);
    Clusters found = run.time("Kiln, with copies", () -> Lloyd.cluster(run, points, seeds, rounds));
    Clusters expected =
        run.time("Parallel Java", () -> PlainLloyd.cluster(run, points, seeds, rounds));
    run.check().same("centres after " + found.rounds + " rounds", found.centres, expected.centres);
    run.check().same("labels", found.labels, expected.labels);

    run.write("kmeans-centres.csv", file -> writeCentres(file, table.names(), points, found));
    if (input != null) {
      Stream<String> labels = Arrays.stream(found.labels).mapToObj(Integer::toString);
      run.write(
          "kmeans-labels.csv",
          file -> Files.write(file, Stream.concat(Stream.of("cluster"), labels).toList()));
    }
    run.save("kmeans.png", draw(points, found));
  }

  private static Table galaxy(int n) {
    var random = new SplittableRandom(1);
    double[][] xyz = new double[3][n];
    for (int i = 0; i < n; i++) {
      double reach = Math.pow(random.nextDouble(), 0.7);
      double angle = 2 * Math.PI / 3 * (i % 3) + 4.2 * reach;
      double spread = 0.085 - 0.055 * reach;
      xyz[0][i] = random.nextGaussian(reach * Math.cos(angle), spread);
      xyz[1][i] = random.nextGaussian(reach * Math.sin(angle), spread);
      xyz[2][i] = random.nextGaussian(0, 0.02);
    }
    return new Table(List.of("x", "y", "z"), List.of(xyz), List.of());
  }

  private static void writeCentres(Path file, List<String> names, Points points, Clusters found)
      throws IOException {
    int[] members = new int[found.centres.length / points.dimensions];
    Arrays.stream(found.labels).forEach(label -> members[label]++);
    var lines = new ArrayList<String>();
    lines.add("cluster,points," + CSVFormat.DEFAULT.format(names.toArray()));
    for (int c = 0; c < members.length; c++) {
      var line = new StringBuilder(c + "," + members[c]);
      for (int d = 0; d < points.dimensions; d++) {
        line.append(',').append(points.original(found.centres[c * points.dimensions + d], d));
      }
      lines.add(line.toString());
    }
    Files.write(file, lines);
  }

  /** Plots the first two dimensions, with the centres in white. */
  private static BufferedImage draw(Points points, Clusters found) {
    var canvas = new Canvas(PIXELS, PIXELS, (x, y) -> 0x0A0C1C);
    var wheel = new Palette(0xFF5A5F, 0xFFC145, 0x5BE7A9, 0x4CB5F5, 0xC58BFF, 0xFF5A5F);
    int shown = Math.min(points.count, 200_000);
    for (int s = 0; s < shown; s++) {
      int i = (int) ((long) s * points.count / shown);
      int colour = wheel.at(found.labels[i] * 0.381966 % 1);
      plot(
          canvas, points.coordinates, i, points.dimensions, shown > 20_000 ? 0.7 : 3, colour, 0.55);
    }
    for (int c = 0; c < found.centres.length / points.dimensions; c++) {
      plot(canvas, found.centres, c, points.dimensions, 8, 0x0A0C1C, 1);
      plot(canvas, found.centres, c, points.dimensions, 5, 0xFFFFFF, 1);
    }
    return canvas.image();
  }

  private static void plot(
      Canvas canvas,
      float[] rows,
      int row,
      int dimensions,
      double radius,
      int colour,
      double opacity) {
    double x = rows[row * dimensions];
    double y = dimensions > 1 ? rows[row * dimensions + 1] : 0;
    canvas.dot(PIXELS * (0.5 + 0.49 * x), PIXELS * (0.5 - 0.49 * y), radius, colour, opacity);
  }
}
