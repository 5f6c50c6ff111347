package dev.clu.bench;

import com.aparapi.Kernel;
import com.aparapi.Range;
import com.aparapi.device.OpenCLDevice;

/** The jobs of {@link LambdasCommand} for Aparapi, with their arrays kept on the device. */
final class AparapiKernels {
  private AparapiKernels() {}

  /** Returns work that runs the job of this name, and throws if Aparapi falls back to Java. */
  static Runnable of(String name, float[] x) {
    float[] y = new float[x.length];
    Kernel kernel =
        switch (name) {
          case "scale" -> scale(x, y);
          case "curve" -> curve(x, y);
          default -> orbit(x, y);
        };
    kernel.setExplicit(true);
    Range range = Range.create(OpenCLDevice.listDevices(null).get(0), x.length, 256);
    return () -> {
      if (!kernel.execute(range).isRunningCL()) {
        throw new IllegalStateException("Aparapi didn't run on OpenCL");
      }
    };
  }

  private static Kernel scale(float[] x, float[] y) {
    return new Kernel() {
      @Override
      public void run() {
        y[getGlobalId()] = x[getGlobalId()] * 3 + 1;
      }
    };
  }

  private static Kernel curve(float[] x, float[] y) {
    return new Kernel() {
      @Override
      public void run() {
        float v = x[getGlobalId()];
        y[getGlobalId()] = sqrt(v * v + 1) * exp(-v);
      }
    };
  }

  private static Kernel orbit(float[] x, float[] y) {
    return new Kernel() {
      @Override
      public void run() {
        float c = x[getGlobalId()];
        float a = 0;
        float b = 0;
        for (int step = 0; step < 32 && a * a + b * b <= 4; step++) {
          float next = a * a - b * b - c;
          b = 2 * a * b + 0.3f;
          a = next;
        }
        y[getGlobalId()] = a;
      }
    };
  }
}
