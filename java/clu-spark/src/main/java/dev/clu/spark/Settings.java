package dev.clu.spark;

import org.apache.spark.SparkEnv;

/** Reads the adapter's settings from Spark's configuration, on the driver or on an executor. */
final class Settings {
  private Settings() {}

  static int batchBytes() {
    return positive("spark.clu.batchBytes", 4 << 20);
  }

  static int tasksPerDevice() {
    return positive("spark.clu.tasksPerDevice", 2);
  }

  private static int positive(String key, int usual) {
    String text = SparkEnv.get().conf().get(key, String.valueOf(usual)).strip();
    if (!text.matches("[1-9]\\d{0,8}")) {
      throw new IllegalArgumentException(
          key + " must be a whole number from 1 to 999999999, but is '" + text + "'");
    }
    return Integer.parseInt(text);
  }
}
