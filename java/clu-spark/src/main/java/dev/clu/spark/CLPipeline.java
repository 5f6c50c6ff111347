package dev.clu.spark;

import dev.clu.stream.CLStream;
import java.io.Serializable;

/**
 * The calls that turn one stream into another, as in {@code prices -> prices.map(p -> p * 2)}. It
 * runs on the host, once for each batch.
 */
@FunctionalInterface
public interface CLPipeline<T, R> extends Serializable {
  /** Returns a stream that is made from {@code batch}, without running it. */
  CLStream<R> apply(CLStream<T> batch);
}
