package dev.clu.spark;

import dev.clu.stream.CLList;
import dev.clu.stream.CLStream;
import java.lang.reflect.Array;
import java.util.Iterator;
import java.util.NoSuchElementException;
import java.util.function.Function;
import org.apache.spark.TaskContext;

/** Cuts a partition into batches of a bounded size, and runs a stream on each. */
final class Batches<T> {
  private static final int FIRST_ROOM = 1024;

  private final Iterator<T> source;
  private final Elements<T> elements;
  private final int limit;
  private long taken;

  /** {@code resultSize} is the bytes that the stream stores for each element. */
  Batches(Iterator<T> source, Elements<T> elements, int resultSize) {
    this.source = source;
    this.elements = elements;
    limit = Math.max(Settings.batchBytes() / Math.max(elements.type.getSize(), resultSize), 1);
  }

  boolean hasNext() {
    return source.hasNext();
  }

  /**
   * Runs {@code work} on the next batch. The device is held only meanwhile, not while Spark reads.
   */
  <R> R next(Function<CLStream<T>, R> work) {
    Object batch = collect();
    return CLTask.briefly(
        clu -> {
          try (CLList<T> list = elements.upload(clu, batch)) {
            return work.apply(list.stream());
          }
        });
  }

  private Object collect() {
    int room = Math.min(FIRST_ROOM, limit);
    Object array = elements.newArray(room);
    int count = 0;
    for (; count < limit && source.hasNext(); count++, taken++) {
      T element = source.next();
      if (element == null) {
        throw new IllegalArgumentException(
            "element "
                + taken
                + " of partition "
                + TaskContext.getPartitionId()
                + " is null, which a device can't hold; filter it out first");
      } else if (count == room) {
        room = (int) Math.min(4L * room, limit);
        array = elements.resized(array, room);
      }
      elements.set(array, count, element);
    }
    return count == room ? array : elements.resized(array, count);
  }

  /** Returns the elements that a pipeline makes of a partition. It runs as they are asked for. */
  static <T, R> Iterator<R> map(
      Iterator<T> source, Class<T> from, Class<R> to, CLPipeline<T, R> pipeline) {
    Elements<R> results = new Elements<>(to);
    Batches<T> batches = new Batches<>(source, new Elements<>(from), results.type.getSize());
    return new Iterator<>() {
      private Object array = results.newArray(0);
      private int length;
      private int next;

      @Override
      public boolean hasNext() {
        while (next == length && batches.hasNext()) {
          array = batches.next(batch -> pipeline.apply(batch).toArray(results.type));
          length = Array.getLength(array);
          next = 0;
        }
        return next < length;
      }

      @Override
      public R next() {
        if (!hasNext()) {
          throw new NoSuchElementException();
        }
        return results.get(array, next++);
      }
    };
  }
}
