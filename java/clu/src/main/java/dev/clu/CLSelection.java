package dev.clu;

import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** What a {@link CLSelector} chose, and why. Immutable. */
public final class CLSelection {
  private final long deviceId;
  private final List<CLProfile.Entry> ranking;
  private final Map<CLProfile.Entry, String> leftOut = new LinkedHashMap<>();
  private final List<String> notes;
  private final boolean isSaved;

  /** Called by the native library. */
  CLSelection(
      long deviceId,
      CLProfile.Entry[] ranking,
      CLProfile.Entry[] leftOut,
      String[] reasons,
      String[] notes,
      boolean isSaved) {
    this.deviceId = deviceId;
    this.ranking = List.of(ranking);
    this.notes = List.of(notes);
    this.isSaved = isSaved;
    for (int i = 0; i < leftOut.length; i++) {
      this.leftOut.put(leftOut[i], reasons[i]);
    }
  }

  /** Returns the fastest OpenCL device, even if the native CPU beat it; empty if none works. */
  public Optional<CLDevice> getDevice() {
    return CLDevice.byOptionalId(deviceId);
  }

  /**
   * Opens {@link #getDevice()}.
   *
   * @throws CLUnavailableException if there is none; the message says why each was left out
   */
  public CLU open() {
    if (deviceId == 0) {
      CLDevice.chosen(null); // With no device at all, this says what to install.
      throw new CLUnavailableException(
          "no OpenCL device can be used: " + leftOut, CLException.NO_CODE);
    }
    return CLU.open(CLDevice.byId(deviceId));
  }

  /** Returns the devices that work, with the native CPU, fastest first. */
  public List<CLProfile.Entry> getRanking() {
    return ranking;
  }

  /** Returns the others, each with the reason. */
  public Map<CLProfile.Entry, String> getLeftOut() {
    return Collections.unmodifiableMap(leftOut);
  }

  /** Returns whether the native CPU beat every device, so that OpenCL isn't worth using. */
  public boolean isNativeFastest() {
    return !ranking.isEmpty() && ranking.get(0).isNative();
  }

  /**
   * Returns warnings, which are logged too: a damaged profile, or no child process to measure in.
   */
  public List<String> getNotes() {
    return notes;
  }

  /**
   * Returns whether the profile's file has everything that was measured. If it couldn't be written,
   * the selection still holds, and the next one measures again.
   */
  public boolean isSaved() {
    return isSaved;
  }

  @Override
  public String toString() {
    return "CLSelection[ranking " + ranking + ", left out " + leftOut + "]";
  }
}
