package dev.clu;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Memory that is closed, or that only the collector can free, stays within the manual's bounds. */
@EnabledOnOs(OS.LINUX)
class MemoryBoundsTest {
  private static final int MIB = 1 << 20;

  @TempDir Path folder;

  /** The ways to use some memory and give it up. */
  enum Use {
    MAPPED_AND_CLOSED {
      @Override
      void run(CLU clu, LongWork work, int size) {
        try (CLBuffer<byte[]> x = clu.createMem(CLType.BYTE, size);
            CLMapping mapping = x.map(0, size, CLAccess.READ_WRITE)) {
          touch(mapping.getBytes());
        }
      }
    },
    PINNED_AND_CLOSED {
      @Override
      void run(CLU clu, LongWork work, int size) {
        try (CLPinnedMemory pinned = clu.openPinnedMemory(size)) {
          touch(pinned.getBytes());
        }
      }
    },
    PINNED_AND_FORGOTTEN {
      @Override
      void run(CLU clu, LongWork work, int size) {
        touch(clu.createPinnedMemory(size));
      }
    },
    FILLED_AND_FORGOTTEN {
      @Override
      void run(CLU clu, LongWork work, int size) {
        clu.createMem(CLType.BYTE, size).fill(new byte[] {1});
        clu.getCommandQueue().finish();
      }
    },
    CLOSED_WITH_WORK_QUEUED {
      @Override
      void run(CLU clu, LongWork work, int size) {
        try (CLBuffer<int[]> x = clu.createMem(new int[size / Integer.BYTES])) {
          work.start(clu.getCommandQueue(), Duration.ofMillis(20), x).close();
        }
      }
    };

    abstract void run(CLU clu, LongWork work, int size);

    static void touch(ByteBuffer bytes) {
      for (int page = 0; page < bytes.capacity(); page += 4096) {
        bytes.put(page, (byte) 1);
      }
    }
  }

  /** Goes through 2.5 GiB in pieces, and prints the MiB by which resident memory rose at most. */
  static final class Churner {
    public static void main(String[] args) throws IOException {
      int piece = Integer.parseInt(args[1]);
      try (CLU clu = CLU.open();
          LongWork work = new LongWork(clu)) {
        long before = residentMib();
        long peak = before;
        for (int used = 0; used < 2560; used += piece) {
          Use.valueOf(args[0]).run(clu, work, piece * MIB);
          peak = Math.max(peak, residentMib());
        }
        System.out.println(peak - before);
      }
    }

    static long residentMib() throws IOException {
      return Long.parseLong(Files.readString(Path.of("/proc/self/statm")).split(" ")[1]) / 256;
    }
  }

  private static int growthOf(ChildJvm child, Use use, int pieceMib) throws Exception {
    return Integer.parseInt(child.run(use.name(), String.valueOf(pieceMib)).succeeded());
  }

  /** The heap is so large that the JVM itself never collects. */
  @ParameterizedTest
  @EnumSource(mode = EnumSource.Mode.EXCLUDE, names = "CLOSED_WITH_WORK_QUEUED")
  void smallPiecesStayNearTheLeastLimitWhateverTheHeap(Use use) throws Exception {
    ChildJvm child = new ChildJvm(folder, Churner.class).option("-Xms2g", "-Xmx2g");
    assertThat(growthOf(child, use, 8)).isLessThan(256 + 128);
  }

  private ChildJvm onADeviceOfOneGib() {
    return new ChildJvm(folder, Churner.class)
        .option("-Xmx96m")
        .env("POCL_MEMORY_LIMIT", 1)
        .env("CLU_DEVICE", "Portable Computing Language");
  }

  @Tag("pocl")
  @ParameterizedTest
  @EnumSource(mode = EnumSource.Mode.EXCLUDE, names = "CLOSED_WITH_WORK_QUEUED")
  void piecesOfAQuarterOfTheDeviceAreNeverRefused(Use use) throws Exception {
    assertThat(growthOf(onADeviceOfOneGib(), use, 250)).isLessThan(1024);
  }

  @Tag("pocl")
  @Test
  void closedBuffersThatWaitForWorkTakeAQuarterOfTheDeviceAtMost() throws Exception {
    int heapAndOnePiece = 96 + 32;
    assertThat(growthOf(onADeviceOfOneGib(), Use.CLOSED_WITH_WORK_QUEUED, 32))
        .isLessThan(256 + heapAndOnePiece + 64);
  }
}
