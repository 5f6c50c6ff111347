package dev.clu.spark;

import static java.util.Objects.requireNonNull;

import dev.clu.CLU;
import dev.clu.stream.CLLambdaException;
import dev.clu.stream.CLList;
import java.util.List;
import org.apache.spark.SparkContext;
import org.apache.spark.api.java.JavaSparkContext;

/** Finds a pipeline's mistakes on the driver, before its job has read anything. */
final class Rehearsal {
  private Rehearsal() {}

  /**
   * Translating takes a device, so a driver that has none with doubles asks one executor, in a task
   * of its own.
   */
  static <T, R> void run(SparkContext spark, Class<T> from, CLPipeline<T, R> pipeline) {
    requireNonNull(pipeline, "pipeline");
    Elements.typeOf(from);
    List<CLLambdaException> refusals =
        CLU.isAvailable() && CLU.shared().supportsDoublePrecision()
            ? translate(CLU.shared(), from, pipeline)
            : onAnExecutor(spark, from, pipeline);
    if (!refusals.isEmpty()) {
      throw refusals.get(0);
    }
  }

  static <T, R> List<CLLambdaException> onAnExecutor(
      SparkContext spark, Class<T> from, CLPipeline<T, R> pipeline) {
    return JavaSparkContext.fromSparkContext(spark)
        .parallelize(List.of(0), 1)
        .flatMap(only -> CLTask.briefly(clu -> translate(clu, from, pipeline)).iterator())
        .collect();
  }

  /** Returns a refusal, where throwing it would have Spark try again. */
  private static <T, R> List<CLLambdaException> translate(
      CLU clu, Class<T> from, CLPipeline<T, R> pipeline) {
    Elements<T> elements = new Elements<>(from);
    try (CLList<T> none = elements.upload(clu, elements.newArray(0))) {
      pipeline.apply(none.stream()).explain();
      return List.of();
    } catch (CLLambdaException e) {
      return List.of(e);
    }
  }
}
