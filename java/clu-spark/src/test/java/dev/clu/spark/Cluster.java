package dev.clu.spark;

import java.util.Map;
import org.apache.spark.SparkConf;
import org.apache.spark.sql.SparkSession;

/** Starts real executor processes on this machine. */
final class Cluster {
  private Cluster() {}

  static SparkSession start(int executors, int cores, Map<String, String> settings) {
    SparkConf conf =
        new SparkConf()
            .setMaster("local-cluster[" + executors + "," + cores + ",1024]")
            .setAppName("test")
            .set("spark.ui.enabled", "false")
            .set("spark.scheduler.minRegisteredResourcesRatio", "1")
            .set("spark.cores.max", String.valueOf(executors * cores))
            .set("spark.executor.extraClassPath", System.getProperty("clu.test.classpath"));
    settings.forEach(conf::set);
    return SparkSession.builder().config(conf).getOrCreate();
  }
}
