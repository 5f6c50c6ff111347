package dev.clu.bench;

import dev.clu.CLBuffer;
import dev.clu.CLKernel;
import dev.clu.CLRange;
import dev.clu.CLType;
import dev.clu.CLU;
import dev.clu.stream.CLFunction;
import dev.clu.stream.CLList;
import dev.clu.stream.CLMath;
import dev.clu.stream.CLStream;
import java.util.stream.IntStream;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

/** {@code bench lambdas}: times lambdas against the same kernels in OpenCL C, and against Java. */
@Command(name = "lambdas", description = "Times lambdas against OpenCL C, Java and Aparapi.")
final class LambdasCommand implements Runnable {
  private static final String BY_HAND =
      """
      kernel void scale(global const float* x, global float* y) {
        y[get_global_id(0)] = x[get_global_id(0)] * 3 + 1;
      }
      kernel void curve(global const float* x, global float* y) {
        float v = x[get_global_id(0)];
        y[get_global_id(0)] = sqrt(v * v + 1) * exp(-v);
      }
      kernel void orbit(global const float* x, global float* y) {
        float c = x[get_global_id(0)], a = 0, b = 0;
        for (int step = 0; step < 32 && a * a + b * b <= 4; step++) {
          float next = a * a - b * b - c;
          b = 2 * a * b + 0.3f;
          a = next;
        }
        y[get_global_id(0)] = a;
      }
      """;

  /** With this a kernel gives Java's bits. By default a product and a sum are rounded as one. */
  private static final String UNFUSED = "#pragma OPENCL FP_CONTRACT OFF\n";

  @Option(
      names = "--size",
      description = "The power of two of the length (default: ${DEFAULT-VALUE}).")
  private int size = 24;

  @Option(names = "--aparapi", description = "Also times Aparapi, which chooses its own device.")
  private boolean hasAparapi;

  static float scale(float v) {
    return v * 3 + 1;
  }

  static float curve(float v) {
    return CLMath.sqrt(v * v + 1) * CLMath.exp(-v);
  }

  static float orbit(float c) {
    float a = 0;
    float b = 0;
    for (int step = 0; step < 32 && a * a + b * b <= 4; step++) {
      float next = a * a - b * b - c;
      b = 2 * a * b + 0.3f;
      a = next;
    }
    return a;
  }

  @Override
  public void run() {
    try (CLU clu = CLU.open();
        CLList<Float> list = CLStream.uniform(clu, 1 << size, 1).toList()) {
      System.out.println(clu.getDevice() + ", Java " + Runtime.version());
      float[] x = list.toArray(CLType.FLOAT);
      float[] y = new float[x.length];
      compare(
          list, "scale", LambdasCommand::scale, () -> indices(x).forEach(i -> y[i] = scale(x[i])));
      compare(
          list, "curve", LambdasCommand::curve, () -> indices(x).forEach(i -> y[i] = curve(x[i])));
      compare(
          list, "orbit", LambdasCommand::orbit, () -> indices(x).forEach(i -> y[i] = orbit(x[i])));
      float k = 4;
      new Race("map, filter and sum", x.length)
          .add("CLU", () -> use(list.stream().map(v -> v * k).filter(v -> v < 2).sum()))
          .add(
              "parallel stream",
              () -> use(indices(x).mapToDouble(i -> x[i] * k).filter(v -> v < 2).sum()))
          .run();
    }
  }

  private static IntStream indices(float[] array) {
    return IntStream.range(0, array.length).parallel();
  }

  private static void use(double sum) {
    if (!(sum > 0)) {
      throw new IllegalStateException("the sum is " + sum);
    }
  }

  private static void launch(CLKernel kernel, CLBuffer<float[]> x, CLBuffer<float[]> y) {
    var queue = x.getCLU().getCommandQueue();
    queue.launch(kernel, CLRange.of(x.getLength()), x, y);
    queue.finish();
  }

  private void compare(
      CLList<Float> list, String name, CLFunction<Float, Float> function, Runnable inJava) {
    try (CLBuffer<float[]> x = list.buffer(CLType.FLOAT);
        CLBuffer<float[]> y = x.getCLU().createMem(CLType.FLOAT, list.size());
        CLKernel kernel = x.getCLU().createKernelFromString(BY_HAND, "by_hand.cl", name);
        CLKernel unfused =
            x.getCLU().createKernelFromString(UNFUSED + BY_HAND, "by_hand.cl", name)) {
      var queue = x.getCLU().getCommandQueue();
      Race race =
          new Race(name, list.size())
              .add(
                  "CLU",
                  () -> {
                    list.stream().map(function).into(CLList.ofFloats(y));
                    queue.finish();
                  })
              .add("OpenCL C", () -> launch(unfused, x, y))
              .add("OpenCL C, fused", () -> launch(kernel, x, y))
              .add("parallel stream", inJava);
      if (hasAparapi) {
        race.add("Aparapi", AparapiKernels.of(name, x.read()));
      }
      race.run();
    }
  }
}
