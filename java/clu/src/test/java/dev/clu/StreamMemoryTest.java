package dev.clu;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.clu.stream.CLList;
import dev.clu.stream.CLStream;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** What streams do when a device of 1 GiB is full. */
@Tag("pocl")
class StreamMemoryTest {
  private static final int MIB = 1 << 20;

  /** The ints in 32 MiB. */
  private static final int LENGTH = 8 * MIB;

  @TempDir Path folder;

  /** Returns buffers that leave less than 4 MiB of the device free. */
  private static List<CLBuffer<?>> fill(CLU clu) {
    List<CLBuffer<?>> buffers = new ArrayList<>();
    try {
      while (true) {
        buffers.add(clu.createMem(CLType.BYTE, 4 * MIB));
      }
    } catch (CLException full) {
      assertThat(full).hasMessageContaining("it is full");
      return buffers;
    }
  }

  /** Fills the device through one CLU, after a sort has left its scratch with another. */
  static final class IdleScratch {
    public static void main(String[] args) {
      try (CLU sorter = CLU.open();
          CLU filler = CLU.open()) {
        assertThat(CLStream.range(sorter, LENGTH).map(i -> -i).sorted().findFirst())
            .contains(1 - LENGTH);
        assertThat(fill(filler)).hasSizeGreaterThanOrEqualTo(255);
      }
    }
  }

  @Test
  void idleScratchIsGivenUpBeforeAnyAllocationFails() throws Exception {
    runOnOneGib(IdleScratch.class);
  }

  /** Sorts a list in place on a full device, and again when there is room. */
  static final class NoRoom {
    public static void main(String[] args) {
      try (CLU clu = CLU.open();
          CLList<Integer> list = CLStream.range(clu, LENGTH).map(i -> -i).toList()) {
        List<CLBuffer<?>> ballast = fill(clu);
        ballast.remove(0).close();
        assertThatThrownBy(() -> list.stream().sorted().into(list))
            .isInstanceOf(CLException.class)
            .hasMessageContaining("can't allocate " + 32 * MIB + " bytes");
        ballast.forEach(CLBuffer::close);
        CLStream<Integer> indices = CLStream.range(clu, LENGTH);
        assertThat(list.stream().zip(indices, Integer::sum).allMatch(v -> v == 0)).isTrue();
        list.stream().sorted().into(list);
        assertThat(list.get(0)).isEqualTo(1 - LENGTH);
      }
    }
  }

  @Test
  void aStreamWithNoRoomSaysWhatItNeededAndLeavesItsInputWhole() throws Exception {
    runOnOneGib(NoRoom.class);
  }

  private void runOnOneGib(Class<?> main) throws Exception {
    new ChildJvm(folder, main)
        .env("POCL_MEMORY_LIMIT", 1)
        .env("CLU_DEVICE", OnDevice.POCL)
        .run()
        .succeeded();
  }
}
