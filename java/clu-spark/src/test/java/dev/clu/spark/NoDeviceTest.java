package dev.clu.spark;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.apache.spark.SparkConf;
import org.apache.spark.api.java.JavaRDD;
import org.apache.spark.api.java.JavaSparkContext;
import org.apache.spark.sql.SparkSession;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** Hosts that have no OpenCL device. */
@Timeout(300)
class NoDeviceTest {
  @Test
  void anExecutorWithNoDeviceNamesItsHost(@TempDir Path empty) {
    try (SparkSession session =
        Cluster.start(1, 1, Map.of("spark.executorEnv.OCL_ICD_VENDORS", empty.toString()))) {
      JavaSparkContext spark = JavaSparkContext.fromSparkContext(session.sparkContext());
      JavaRDD<Integer> rdd =
          CLSpark.map(spark.parallelize(List.of(1)), Integer.class, Integer.class, s -> s);
      assertThatThrownBy(rdd::count)
          .hasMessageContaining(
              "the executor on " + SharedDevice.hostName() + " has no device to use");
    }
  }

  /** This is how a driver with no device finds a mistake. */
  @Test
  void anExecutorCanTranslateForTheDriver() {
    try (JavaSparkContext spark =
        new JavaSparkContext("local", "test", new SparkConf().set("spark.ui.enabled", "false"))) {
      assertThat(Rehearsal.onAnExecutor(spark.sc(), Integer.class, s -> s.map(i -> i + 1)))
          .isEmpty();
      assertThat(Rehearsal.onAnExecutor(spark.sc(), Integer.class, s -> s.map(i -> i + "")))
          .singleElement()
          .matches(refusal -> refusal.getMessage().contains("NoDeviceTest.java"));
    }
  }
}
