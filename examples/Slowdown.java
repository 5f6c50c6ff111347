package examples;

import dev.clu.CLBuffer;
import dev.clu.CLKernel;
import dev.clu.CLProgram;
import dev.clu.CLRange;
import dev.clu.CLSource;
import dev.clu.CLTrace;
import dev.clu.CLType;
import dev.clu.CLU;
import java.nio.file.Path;
import java.util.Arrays;

/**
 * Smooths twelve pictures twice, and traces both runs to slow.json and fast.json. The first has a
 * common mistake, which its trace shows.
 */
public final class Slowdown {
  private static final int SIDE = 1024;
  private static final int PICTURES = 12;

  private static final String SOURCE =
      """
      kernel void smooth(global const float* in, global float* out, int side) {
        int x = get_global_id(0), y = get_global_id(1);
        global const float* row = in + y * side;
        out[y * side + x] = (row[max(x - 1, 0)] + row[x] + row[min(x + 1, side - 1)]) / 3;
      }
      """;

  private Slowdown() {}

  public static void main(String[] args) {
    float[] picture = new float[SIDE * SIDE];
    Arrays.fill(picture, 1);
    try (CLU clu = CLU.open();
        CLBuffer<float[]> in = clu.createMem(CLType.FLOAT, picture.length);
        CLBuffer<float[]> out = clu.createMem(CLType.FLOAT, picture.length)) {
      try (CLTrace trace = clu.trace(Path.of("slow.json"))) {
        for (int i = 0; i < PICTURES; i++) {
          try (CLKernel kernel = createKernel(clu)) {
            smooth(clu, kernel, picture, in, out);
          }
        }
        System.out.println(trace + "\n");
      }
      try (CLTrace trace = clu.trace(Path.of("fast.json"));
          CLKernel kernel = createKernel(clu)) {
        for (int i = 0; i < PICTURES; i++) {
          smooth(clu, kernel, picture, in, out);
        }
        System.out.println(trace);
      }
    }
  }

  private static CLKernel createKernel(CLU clu) {
    try (CLProgram program = clu.createProgram(CLSource.of("smooth.cl", SOURCE)).build()) {
      return program.createKernel("smooth");
    }
  }

  private static void smooth(
      CLU clu, CLKernel kernel, float[] picture, CLBuffer<float[]> in, CLBuffer<float[]> out) {
    in.write(picture);
    clu.getCommandQueue().launch(kernel, CLRange.of(SIDE, SIDE), in, out, SIDE);
    out.read(picture);
  }
}
