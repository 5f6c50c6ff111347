package dev.clu;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;

import org.junit.jupiter.api.Test;

/** What a library keeps beside a CLU lasts as long as the CLU does. */
class CompanionsTest {
  private static final class Cache implements AutoCloseable {
    final CLBuffer<int[]> buffer;
    int[] lastContents;

    Cache(CLU clu) {
      buffer = clu.createMem(new int[] {7});
    }

    @Override
    public void close() {
      lastContents = buffer.read();
      buffer.close();
    }
  }

  /** Notes whether the companion that it asked for was still open when it closed. */
  private static final class Dependant implements AutoCloseable {
    final Cache cache;
    boolean foundCacheOpen;

    Dependant(CLU clu) {
      cache = clu.getCompanion(Cache.class, Cache::new);
    }

    @Override
    public void close() {
      foundCacheOpen = cache.lastContents == null;
    }
  }

  @Test
  void aCompanionClosesBeforeThoseThatItAskedFor() {
    CLU clu = CLU.open();
    Dependant dependant = clu.getCompanion(Dependant.class, Dependant::new);
    clu.close();
    assertThat(dependant.foundCacheOpen).isTrue();
    assertThat(dependant.cache.lastContents).containsExactly(7);
  }

  @Test
  void aCompanionIsMadeOnceAndClosedWhileItsCluStillWorks() {
    CLU clu = CLU.open();
    Cache cache = clu.getCompanion(Cache.class, Cache::new);
    assertThat(clu.getCompanion(Cache.class, Cache::new)).isSameAs(cache);
    assertThat(cache.buffer.getCLU()).isSameAs(clu);
    assertThat(cache.buffer.getType().getArrayClass()).isEqualTo(int[].class);
    clu.close();
    assertThat(cache.lastContents).containsExactly(7);
    assertThatIllegalStateException().isThrownBy(() -> clu.getCompanion(Cache.class, Cache::new));
  }
}
