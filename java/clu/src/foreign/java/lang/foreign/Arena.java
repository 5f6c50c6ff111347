package java.lang.foreign;

/** What CLU calls of Java 22's interface, so that Java 17 can compile that. It isn't shipped. */
public interface Arena {
  MemorySegment allocate(long size);

  MemorySegment.Scope scope();
}
