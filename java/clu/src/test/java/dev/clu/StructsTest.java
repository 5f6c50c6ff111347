package dev.clu;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

/** Records as structs, held to the device's own layout. */
class StructsTest extends OnDevice {
  record Tag(byte flag, short id) {}

  record Body(
      byte kind,
      @CLVector(3) float[] position,
      Tag tag,
      long serial,
      @CLArray(3) int[] counts,
      @CLArray(2) @CLVector(3) short[] corners,
      @CLArray(2) Tag[] links,
      float mass) {}

  record Pair(int a, float b) {}

  private CLProgram program;

  @BeforeAll
  void buildKernels() {
    program =
        build(
            """
            typedef struct { char flag; short id; } Tag;
            typedef struct {
              char kind; float3 position; Tag tag; long serial; int counts[3];
              short3 corners[2]; Tag links[2]; float mass;
            } Body;
            kernel void grow(Body by, global Body* all) {
              global Body* b = all + get_global_id(0);
              b->kind += by.kind; b->position += by.position; b->tag.id += by.tag.id; b->serial += by.serial;
              b->counts[2] += by.counts[2]; b->corners[1].z += by.corners[1].z;
              b->links[1].flag += by.links[1].flag; b->mass = sizeof(Body);
            }
            """);
  }

  private static Body body(int grown, int fixed, float mass) {
    return new Body(
        (byte) grown,
        new float[] {grown, 2 * grown, 3 * grown},
        new Tag((byte) fixed, (short) grown),
        (long) grown << 40,
        new int[] {fixed, fixed, grown},
        new short[] {(short) fixed, 0, 0, 0, 0, (short) grown},
        new Tag[] {new Tag((byte) fixed, (short) 0), new Tag((byte) grown, (short) fixed)},
        mass);
  }

  @Test
  void everyFieldMeetsItsTwinOnTheDevice() {
    CLType<Body[]> type = CLType.of(Body.class);
    CLBuffer<Body[]> bodies = clu.createMem(type, 2);
    bodies.write(new Body[] {body(1, 5, 0), body(2, 6, 0)});
    queue.launch(program.createKernel("grow"), CLRange.of(2), body(10, 0, 0), bodies);
    assertThat(bodies.read())
        .usingRecursiveComparison()
        .isEqualTo(new Body[] {body(11, 5, type.getSize()), body(12, 6, type.getSize())});
  }

  @Test
  void anArrayOfRecordsMakesABuffer() {
    record Pair(byte tag, float value) {}
    Pair[] pairs = {new Pair((byte) 1, 2), new Pair((byte) 3, 4)};
    try (CLBuffer<Pair[]> buffer = clu.createMem(pairs)) {
      assertThat(buffer.getType().getSize()).isEqualTo(8);
      assertThat(buffer.read()).isEqualTo(pairs);
    }
    assertThatThrownBy(() -> clu.createMem(new Record[] {pairs[0]}))
        .isInstanceOf(IllegalArgumentException.class)
        .hasMessageContaining("Record");
    assertThatThrownBy(() -> clu.createMem(new Pair[1])).isInstanceOf(NullPointerException.class);
  }

  @Test
  void manyRecordsMoveInPartsAndFill() {
    Pair[] pairs = IntStream.range(0, 600_000).mapToObj(i -> new Pair(i, -i)).toArray(Pair[]::new);
    CLBuffer<Pair[]> buffer = clu.createMem(CLType.of(Pair.class), pairs.length + 1);
    buffer.fill(new Pair[] {new Pair(7, 8)});
    buffer.write(1, pairs, 0, pairs.length);
    Pair[] back = buffer.read();
    assertThat(back[0]).isEqualTo(new Pair(7, 8));
    assertThat(IntStream.range(0, pairs.length).filter(i -> !back[i + 1].equals(pairs[i])))
        .isEmpty();
  }

  @Test
  void aRecordOfAnotherSizeIsRefusedWithItsLayout() {
    assertThatThrownBy(() -> program.createKernel("grow").setArg(0, new Pair(1, 2)))
        .isInstanceOf(IllegalArgumentException.class)
        .hasMessageContaining("the record has 8 bytes and the struct 96")
        .hasMessageContaining("Pair in Java, 8 bytes:");
  }

  @Test
  void recordsWithNoFormInOpenClAreRefused() {
    record Unsized(float[] v) {}
    record Named(String name) {}
    record Five(@CLVector(5) int[] v) {}
    record Endless(Endless next) {}
    record Two(@CLVector(2) int[] v) {}
    assertThatThrownBy(() -> CLType.of(Unsized.class))
        .hasMessage("Unsized.v needs its length: add @CLVector or @CLArray");
    assertThatThrownBy(() -> CLType.of(Named.class))
        .hasMessageStartingWith("Named.name is a String");
    assertThatThrownBy(() -> CLType.of(Five.class)).hasMessageContaining("2, 3, 4, 8 or 16");
    assertThatThrownBy(() -> CLType.of(Endless.class)).hasMessageContaining("contain itself");
    assertThatThrownBy(
            () -> clu.createMem(CLType.of(Two.class), 1).write(new Two[] {new Two(new int[3])}))
        .hasMessage("Two.v must have 2 elements, but has 3");
  }
}
