package dev.clu.spark;

import dev.clu.stream.CLBinaryOperator;
import dev.clu.stream.CLLambdaException;
import java.util.Iterator;
import java.util.List;
import java.util.function.Function;
import org.apache.spark.api.java.JavaRDD;
import org.apache.spark.api.java.function.MapPartitionsFunction;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Encoders;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.types.StructType;

/**
 * Applies streams to Spark's data, on the executors' devices.
 *
 * <pre>{@code
 * JavaRDD<Float> roots = CLSpark.map(prices, Float.class, Float.class, s -> s.map(CLMath::sqrt));
 * }</pre>
 *
 * <p>A stream runs on one batch of a partition at a time. So {@code map} and {@code filter} mean
 * what they do in Spark, and a sort or a scan stays within its batch.
 *
 * <p>Each method translates its lambdas at once, and throws a {@link CLLambdaException} if it
 * can't.
 */
public final class CLSpark {
  private CLSpark() {}

  /**
   * Returns what a pipeline makes of each partition.
   *
   * @param from the class of the elements: a box such as {@code Float}, or a record of numbers
   * @param to that of the results
   * @throws IllegalArgumentException if a class is neither
   */
  public static <T, R> JavaRDD<R> map(
      JavaRDD<T> rdd, Class<T> from, Class<R> to, CLPipeline<T, R> pipeline) {
    Elements.typeOf(to);
    Rehearsal.run(rdd.context(), from, pipeline);
    return rdd.mapPartitions(partition -> Batches.map(partition, from, to, pipeline));
  }

  /**
   * Runs a job that combines all that a pipeline makes, in the order of the partitions. Only one
   * value of each batch leaves the device.
   *
   * @param operator must be associative, and need not commute
   */
  public static <T, R> R reduce(
      JavaRDD<T> rdd,
      Class<T> from,
      CLPipeline<T, R> pipeline,
      R identity,
      CLBinaryOperator<R> operator) {
    Rehearsal.run(rdd.context(), from, batch -> pipeline.apply(batch).scan(identity, operator));
    List<R> parts =
        rdd.mapPartitions(
                partition -> {
                  Batches<T> batches = new Batches<>(partition, new Elements<>(from), 0);
                  R total = identity;
                  while (batches.hasNext()) {
                    total =
                        operator.apply(
                            total,
                            batches.next(
                                batch -> pipeline.apply(batch).reduce(identity, operator)));
                  }
                  return List.of(total).iterator();
                })
            .collect();
    return parts.stream().reduce(identity, operator::apply);
  }

  /**
   * Returns what a pipeline makes of some numeric columns. A null in one fails the job.
   *
   * @param from a record with a component of the name and the type of each column to read
   * @param to a record whose components become the only columns of the result
   * @throws IllegalArgumentException if a column is missing, or is of another type
   */
  public static <T extends Record, R extends Record> Dataset<Row> map(
      Dataset<?> data, Class<T> from, Class<R> to, CLPipeline<T, R> pipeline) {
    Dataset<Row> selected = new Columns<>(from).select(data);
    StructType schema = new Columns<>(to).schema;
    Rehearsal.run(data.sparkSession().sparkContext(), from, pipeline);
    MapPartitionsFunction<Row, Row> each =
        rows -> {
          Iterator<T> records = converting(rows, new Columns<>(from)::recordOf);
          return converting(Batches.map(records, from, to, pipeline), new Columns<>(to)::rowOf);
        };
    return selected.mapPartitions(each, Encoders.row(schema));
  }

  private static <A, B> Iterator<B> converting(Iterator<A> source, Function<A, B> conversion) {
    return new Iterator<>() {
      @Override
      public boolean hasNext() {
        return source.hasNext();
      }

      @Override
      public B next() {
        return conversion.apply(source.next());
      }
    };
  }
}
