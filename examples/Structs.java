package examples;

import dev.clu.CLBuffer;
import dev.clu.CLKernel;
import dev.clu.CLRange;
import dev.clu.CLU;
import dev.clu.CLVector;
import java.util.Arrays;

/** Passes records as C structs: many in a buffer, and one by value. */
public final class Structs {
  @SuppressWarnings("ArrayRecordComponent") // An array is how a record holds a vector.
  private record Body(int id, @CLVector(3) float[] position, @CLVector(3) float[] velocity) {}

  private record Step(float seconds, float gravity) {}

  private static final String SOURCE =
      """
      typedef struct { int id; float3 position, velocity; } Body;
      typedef struct { float seconds, gravity; } Step;

      kernel void fall(global Body* bodies, Step step) {
        global Body* body = bodies + get_global_id(0);
        body->velocity.y -= step.gravity * step.seconds;
        body->position += body->velocity * step.seconds;
      }
      """;

  private Structs() {}

  public static void main(String[] args) {
    Body[] start = {
      new Body(1, new float[] {0, 10, 0}, new float[] {2, 0, 0}),
      new Body(2, new float[] {0, 0, 5}, new float[] {0, 9, 0})
    };
    try (CLU clu = CLU.open();
        CLKernel fall = clu.createKernelFromString(SOURCE, "fall.cl", "fall");
        CLBuffer<Body[]> bodies = clu.createMem(start)) {
      clu.getCommandQueue().launch(fall, CLRange.of(start.length), bodies, new Step(0.5f, 10));
      for (Body body : bodies.read()) {
        System.out.println(body.id() + " is at " + Arrays.toString(body.position()));
      }
    }
  }
}
