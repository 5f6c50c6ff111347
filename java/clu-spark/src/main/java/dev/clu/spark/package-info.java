/**
 * Runs CLU's streams and kernels on the executors of Apache Spark, through its Java API alone.
 *
 * <p>{@link dev.clu.spark.CLSpark} applies a stream to an RDD or a Dataset, {@link
 * dev.clu.spark.CLTask} gives a task its device, and {@link dev.clu.spark.CLDiscovery} tells Spark
 * which devices there are to assign.
 */
package dev.clu.spark;
