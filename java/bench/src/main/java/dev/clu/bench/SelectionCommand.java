package dev.clu.bench;

import dev.clu.CLPlatform;
import dev.clu.CLSelection;
import dev.clu.CLSelector;
import java.util.Locale;
import picocli.CommandLine.Command;

/**
 * {@code bench selection}: times device selection. On an empty cache folder, a first run measures
 * the devices and a second reads the stored profile.
 */
@Command(name = "selection", description = "Times listing the devices, and then a selection.")
final class SelectionCommand implements Runnable {
  @Override
  public void run() {
    long start = System.nanoTime();
    CLPlatform.all();
    long listed = System.nanoTime();
    CLSelection selection = new CLSelector().select();
    long selected = System.nanoTime();
    System.out.printf(
        Locale.ROOT,
        "listing %.1f ms, selecting %.1f ms: %s%n",
        (listed - start) / 1e6,
        (selected - listed) / 1e6,
        selection);
  }
}
