package dev.clu;

import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.Map;

/** Questions about the OpenCL installation and about CLU itself. */
public final class CLQuery {
  private CLQuery() {}

  /**
   * Returns how many driver objects CLU holds now, by kind: {@code context}, {@code queue}, {@code
   * program}, {@code kernel}, {@code buffer} and so on. Later releases may add kinds.
   */
  public static Map<String, Long> liveObjects() {
    NativeLibrary.require();
    String[] kinds = objectKinds();
    long[] counts = objectCounts();
    Map<String, Long> live = new LinkedHashMap<>();
    for (int i = 0; i < kinds.length; i++) {
      live.put(kinds[i], counts[i]);
    }
    return Collections.unmodifiableMap(live);
  }

  private static native String[] objectKinds();

  private static native long[] objectCounts();
}
