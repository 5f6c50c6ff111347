package dev.clu;

import java.lang.StackWalker.StackFrame;
import java.util.Optional;

/** Finds the code that called a public method. That method must call these directly. */
final class Caller {
  private static final StackWalker WALKER =
      StackWalker.getInstance(StackWalker.Option.RETAIN_CLASS_REFERENCE);

  private Caller() {}

  /** Returns its class, or this one if it is native code. */
  static Class<?> type() {
    return frame().<Class<?>>map(StackFrame::getDeclaringClass).orElse(Caller.class);
  }

  /** Returns its method and line. */
  static String place() {
    return frame().map(Object::toString).orElse("an unknown place");
  }

  private static Optional<StackFrame> frame() {
    return WALKER.walk(frames -> frames.skip(3).findFirst());
  }
}
