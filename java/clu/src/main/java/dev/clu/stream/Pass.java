package dev.clu.stream;

import dev.clu.CLBuffer;
import dev.clu.CLKernel;
import dev.clu.CLRange;
import dev.clu.CLU;
import java.lang.reflect.Field;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** One run of a {@link Plan}, with the values that its lambdas captured this time. */
final class Pass implements AutoCloseable {
  final CLU clu;
  final Tuning tuning;
  final Plan plan;

  private final Engine engine;
  private final List<Object> arguments;
  private final List<CLBuffer<?>> uploads = new ArrayList<>();
  private @Nullable Workspace workspace;

  /** Whether a launch may have left a fault in the status. */
  private boolean isSuspect;

  /** Finds or makes the plan. It does no work on the device. */
  Pass(Chain chain, Recipe recipe) {
    clu = chain.clu();
    engine = Engine.of(clu);
    tuning = engine.tuning;
    Captures captures = new Captures(clu);
    List<Shape> shapes = new ArrayList<>();
    for (Step step : chain.steps()) {
      shapes.add(captures.add(step.value()));
    }
    plan = engine.plan(chain, shapes, recipe);
    for (Field field : plan.chain.translator.statics) {
      captures.add(Fields.value(field, null));
    }
    arguments = captures.arguments;
  }

  Workspace workspace() {
    if (workspace == null) {
      workspace = engine.borrow();
    }
    return workspace;
  }

  /**
   * Queues a kernel with {@code own} arguments, followed by the status and the job's parameters.
   */
  void launch(Plan.Kernel planned, long groups, int group, @Nullable Object... own) {
    arguments.replaceAll(each -> each.getClass().isArray() ? upload(each) : each);
    @Nullable Object[] all = Arrays.copyOf(own, own.length + 1 + arguments.size());
    all[own.length] = workspace().status;
    for (int i = 0; i < arguments.size(); i++) {
      all[own.length + 1 + i] = arguments.get(i);
    }
    CLKernel kernel = planned.kernel();
    isSuspect = plan.chain.translation.canFail();
    clu.getCommandQueue().launch(kernel, CLRange.of(groups * group).local(group), all);
    // The kernel stays in the cache, where it must not keep a forgotten list from the collector.
    for (int i = 0; i < all.length; i++) {
      if (all[i] instanceof CLBuffer<?> buffer && isLarge(buffer)) {
        kernel.setArg(i, null);
      }
    }
  }

  private static boolean isLarge(CLBuffer<?> buffer) {
    return buffer.getLength() * buffer.getType().getSize() > 64 << 10;
  }

  /** Copies a captured array for this run, since its elements may have changed since the last. */
  private CLBuffer<?> upload(Object array) {
    uploads.add(ArrayBuffers.copyOf(clu, array));
    return uploads.get(uploads.size() - 1);
  }

  /** Waits for the launches, and throws what their lambdas would have. */
  Status await() {
    Status status = Status.of(workspace().status.read());
    if (status.fault() != 0) {
      throw plan.chain.translation.exceptionOf(status);
    }
    isSuspect = false;
    return status;
  }

  /** Does {@link #await} only if a lambda can throw, and otherwise leaves the work queued. */
  void awaitFaults() {
    if (isSuspect) {
      await();
    }
  }

  @Override
  public void close() {
    uploads.forEach(CLBuffer::close);
    if (workspace != null && isSuspect) {
      workspace.close();
    } else if (workspace != null) {
      engine.giveBack(workspace);
    }
  }
}
