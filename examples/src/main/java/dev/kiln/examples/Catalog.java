package dev.kiln.examples;

import dev.kiln.examples.harness.About;
import dev.kiln.examples.harness.Example;
import dev.kiln.examples.hydro.Hydro;
import dev.kiln.examples.images.Convolve;
import dev.kiln.examples.images.Rescale;
import dev.kiln.examples.kmeans.KMeans;
import dev.kiln.examples.lessons.AtomicCount;
import dev.kiln.examples.lessons.Bandwidth;
import dev.kiln.examples.lessons.BuildProgram;
import dev.kiln.examples.lessons.Copies;
import dev.kiln.examples.lessons.EightLanes;
import dev.kiln.examples.lessons.Mandelbrot;
import dev.kiln.examples.lessons.MatrixAdd;
import dev.kiln.examples.lessons.MatrixProduct;
import dev.kiln.examples.lessons.MatrixVector;
import dev.kiln.examples.lessons.Options;
import dev.kiln.examples.lessons.Polar;
import dev.kiln.examples.lessons.Precision;
import dev.kiln.examples.lessons.Rot13;
import dev.kiln.examples.lessons.Rotation;
import dev.kiln.examples.lessons.Select;
import dev.kiln.examples.lessons.SingleTask;
import dev.kiln.examples.lessons.Squares;
import dev.kiln.examples.lessons.TreeSearch;
import dev.kiln.examples.lessons.VectorAdd;
import dev.kiln.examples.llama.Llama;
import dev.kiln.examples.neighbours.Neighbours;
import dev.kiln.examples.particles.Particles;
import dev.kiln.examples.pi.MonteCarloPi;
import dev.kiln.examples.poisson.Poisson;
import dev.kiln.examples.rays.RayTracer;
import dev.kiln.examples.spectral.GrayScott;
import dev.kiln.examples.spectral.Spectrogram;
import dev.kiln.examples.spheres.Spheres;
import dev.kiln.examples.tracers.Tracers;
import dev.kiln.examples.words.WordSearch;
import java.util.List;
import java.util.stream.Stream;

/** The examples, in the order in which to read them. */
record Catalog(List<Example> lessons, List<Example> applications) {
  static Catalog standard() {
    return new Catalog(
        List.of(
            new Mandelbrot(),
            new MatrixProduct(),
            new VectorAdd(),
            new MatrixAdd(),
            new MatrixVector(),
            new Rotation(),
            new Squares(),
            new BuildProgram(),
            new Precision(),
            new Select(),
            new Polar(),
            new Options(),
            new EightLanes(),
            new AtomicCount(),
            new SingleTask(),
            new Copies(),
            new Bandwidth(),
            new Rot13(),
            new TreeSearch()),
        List.of(
            new Convolve(),
            new Rescale(),
            new WordSearch(),
            new Particles(),
            new Spheres(),
            new Tracers(),
            new GrayScott(),
            new Spectrogram(),
            new RayTracer(),
            new MonteCarloPi(),
            new Hydro(),
            new Poisson(),
            new Neighbours(),
            new KMeans(),
            new Llama()));
  }

  List<Example> all() {
    return Stream.concat(lessons.stream(), applications.stream()).toList();
  }

  static About about(Example example) {
    return example.getClass().getAnnotation(About.class);
  }
}
