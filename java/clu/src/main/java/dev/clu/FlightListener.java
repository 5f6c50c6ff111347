package dev.clu;

import dev.clu.internal.Collector;
import dev.clu.internal.DaemonThreads;
import dev.clu.internal.Log;
import java.lang.System.Logger.Level;
import java.util.List;
import java.util.concurrent.atomic.AtomicBoolean;
import jdk.jfr.EventType;
import jdk.jfr.FlightRecorder;
import jdk.jfr.FlightRecorderListener;
import jdk.jfr.Recording;

/**
 * Notices when a recording wants CLU's events. It listens only while CLU has native objects, since
 * Flight Recorder's hold on a listener keeps its class loader alive. Listening doesn't initialise
 * Flight Recorder.
 *
 * <p>This class may be loaded only if the module {@code jdk.jfr} is present.
 */
final class FlightListener implements FlightRecorderListener {
  private static final AtomicBoolean IS_WATCHING = new AtomicBoolean();

  private final FlightRecording recording = new FlightRecording(this::areEventsWanted);
  private final Runnable chunkHook = recording::catchUp;

  /** Empty until Flight Recorder is initialised, and after this has been detached. */
  private volatile List<EventType> types = List.of();

  private boolean isAttached;
  private boolean isDetached;

  private FlightListener() {}

  /** Begins to listen, unless that has been done. The caller has a native object. */
  static void watch() {
    if (IS_WATCHING.compareAndSet(false, true)) {
      FlightListener listener = new FlightListener();
      Collector.whenIdle(listener::detach);
      // Attaching takes JDK 17 about 17 ms, which a program that isn't recorded should not wait
      // for.
      // Flight Recorder's own start takes longer, so the thread is in time for a first recording.
      if (FlightRecorder.isInitialized()
          || !DaemonThreads.tryStart("clu-recorder", listener::attach)) {
        listener.attach();
      }
    }
  }

  private synchronized void attach() {
    try {
      if (!isDetached) {
        FlightRecorder.addListener(this);
        isAttached = true;
      }
    } catch (RuntimeException | LinkageError e) {
      // On JDK 17 it can't even be loaded if the locale can't spell the home folder.
      Log.LOGGER.log(Level.DEBUG, "can't listen to Flight Recorder", e);
    }
  }

  private synchronized void detach() {
    isDetached = true;
    if (isAttached) {
      FlightRecorder.removeListener(this);
    }
    if (!types.isEmpty()) {
      FlightRecorder.removePeriodicEvent(chunkHook);
      types = List.of();
      recording.stop();
    }
    IS_WATCHING.set(false);
  }

  @Override
  public void recorderInitialized(FlightRecorder recorder) {
    if (types.isEmpty()) {
      // The hook is the last chance to commit spans before a recording is stopped or dumped.
      types = FlightEvents.register(chunkHook);
    }
    recording.startIfWanted();
  }

  @Override
  public void recordingStateChanged(Recording changed) {
    recording.startIfWanted();
  }

  private boolean areEventsWanted() {
    return types.stream().anyMatch(EventType::isEnabled);
  }
}
