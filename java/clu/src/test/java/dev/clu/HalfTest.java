package dev.clu;

import static org.assertj.core.api.Assertions.assertThat;

import dev.clu.internal.BaseType;
import dev.clu.internal.PackedArguments;
import dev.clu.internal.StructMember;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Random;
import org.junit.jupiter.api.Test;

/** {@link CLHalf} against the device's own conversions. */
class HalfTest extends OnDevice {
  private static final String SOURCE =
      """
      kernel void widen(global half* h, global float* f) { f[get_global_id(0)] = vload_half(get_global_id(0), h); }
      kernel void narrow(global half* h, global float* f) { vstore_half_rte(f[get_global_id(0)], get_global_id(0), h); }
      """;

  @Test
  void aFloatIsPackedAsAHalfForAHalfParameter() {
    // Few drivers compile a half parameter, so this looks at what they would be sent.
    CLParameter half =
        new CLParameter(
            "h",
            "half",
            "half h",
            CLParameter.AddressSpace.PRIVATE,
            BaseType.HALF,
            1,
            2,
            false,
            new StructMember[0]);
    PackedArguments packed = new PackedArguments();
    assertThat(ArgumentRule.of(half).pack(half, 0.1f, packed)).isTrue();
    ByteBuffer bytes = ByteBuffer.wrap(packed.array()).order(ByteOrder.nativeOrder());
    assertThat(bytes.getInt(4)).as("the size").isEqualTo(2);
    assertThat(bytes.getShort(8)).isEqualTo((short) 0x2e66);
  }

  @Test
  void everyHalfAndEveryTieConvertsAsOnTheDevice() {
    int count = 1 << 16;
    short[] bits = new short[count];
    float[] floats = new float[count];
    for (int i = 0; i < count; i++) {
      bits[i] = (short) i;
      floats[i] = CLHalf.toFloat(bits[i]);
    }
    CLProgram program = build(SOURCE);
    CLBuffer<short[]> h = clu.createMem(CLType.HALF, count);
    CLBuffer<float[]> f = clu.createMem(CLType.FLOAT, count);
    h.write(bits);
    queue.launch(program.createKernel("widen"), CLRange.of(count), h, f);
    assertThat(f.read()).isEqualTo(floats);

    Random random = new Random(3);
    for (int i = 0; i < count; i++) {
      float tie = (floats[i] + floats[(i + 1) % count]) / 2;
      floats[i] =
          Float.isNaN(tie) || i % 5 == 0
              ? (float) Math.scalb(random.nextGaussian(), random.nextInt(60) - 35)
              : tie;
      bits[i] = CLHalf.fromFloat(floats[i]);
    }
    f.write(floats);
    queue.launch(program.createKernel("narrow"), CLRange.of(count), h, f);
    assertThat(h.read()).isEqualTo(bits);
  }
}
