package java.lang.foreign;

import java.nio.Buffer;
import java.util.function.Consumer;

/** What CLU calls of Java 22's interface, so that Java 17 can compile that. It isn't shipped. */
@SuppressWarnings("DoNotCallSuggester") // Calls reach the JDK's methods.
public interface MemorySegment {
  /** The lifetime of a segment. */
  interface Scope {
    boolean isAlive();
  }

  static MemorySegment ofAddress(long address) {
    throw new LinkageError();
  }

  static MemorySegment ofBuffer(Buffer buffer) {
    throw new LinkageError();
  }

  long address();

  MemorySegment asReadOnly();

  MemorySegment asSlice(long offset, long size);

  long byteSize();

  MemorySegment copyFrom(MemorySegment source);

  boolean isAccessibleBy(Thread thread);

  boolean isNative();

  boolean isReadOnly();

  MemorySegment reinterpret(long size, Arena arena, Consumer<MemorySegment> cleanup);

  Scope scope();
}
