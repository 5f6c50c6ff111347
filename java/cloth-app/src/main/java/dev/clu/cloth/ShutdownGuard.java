package dev.clu.cloth;

import java.io.IOException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.Lock;
import java.util.concurrent.locks.ReentrantLock;

/**
 * Delays the JVM's shutdown on Ctrl-C or SIGTERM until the write in progress has finished, and
 * blocks any further writes.
 */
final class ShutdownGuard implements AutoCloseable {
  /** A write that takes longer than this is stuck. */
  private static final int WRITE_TIMEOUT_SECONDS = 30;

  /** Something that must not be cut short. */
  @FunctionalInterface
  interface Write {
    void run() throws IOException;
  }

  private final Lock writing = new ReentrantLock(true);
  private final Thread hook = new Thread(this::stopWrites, "cloth-interrupted");

  ShutdownGuard() {
    Runtime.getRuntime().addShutdownHook(hook);
  }

  /** Runs a write that a shutdown must wait for. If a shutdown has begun, it blocks for good. */
  void protect(Write write) throws IOException {
    writing.lock();
    try {
      write.run();
    } finally {
      writing.unlock();
    }
  }

  @SuppressWarnings("LockNotBeforeTry") // It is never to be unlocked.
  private void stopWrites() {
    try {
      if (!writing.tryLock(WRITE_TIMEOUT_SECONDS, TimeUnit.SECONDS)) {
        System.err.println("cloth: stopped in the middle of a write; the last frame is incomplete");
      }
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
  }

  @Override
  public void close() {
    try {
      Runtime.getRuntime().removeShutdownHook(hook);
    } catch (IllegalStateException shuttingDown) {
      // The hook is running, and has nothing left to wait for.
    }
  }
}
