package dev.clu.stream;

import dev.clu.CLBuffer;
import dev.clu.CLKernel;
import dev.clu.CLRange;
import dev.clu.CLType;
import java.lang.reflect.Array;
import java.lang.reflect.Field;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** One use of a {@link Plan}, with the values that its lambdas captured this time. */
final class Pass implements AutoCloseable {
  final Run run;
  final Plan plan;

  /** How many indices its chain has. */
  final long length;

  private final Recipe recipe;
  private final List<Object> arguments;
  private @Nullable CLBuffer<byte[]> status;
  private boolean hasLaunched;

  /** Whether a launch may have left a fault in the status. */
  private boolean isSuspect;

  /** Finds or makes the plan. It does no work on the device. */
  Pass(Run run, Chain chain, Recipe recipe) {
    this.run = run;
    this.recipe = recipe;
    length = chain.length();
    Captures captures = new Captures(run.clu);
    List<Shape> shapes = new ArrayList<>();
    for (Step step : chain.steps()) {
      shapes.add(captures.add(step.value()));
    }
    plan = run.engine.plan(chain, shapes, recipe);
    for (Field field : plan.chain.translator.statics) {
      captures.addStatic(Fields.value(field, null));
    }
    arguments = captures.arguments;
    run.captured.addAll(captures.reachable);
  }

  /** Translates a chain, to learn its types and what its lambdas do. */
  static FusedChain inspect(Run run, Chain chain) {
    try (Pass pass = new Pass(run, chain, Recipe.NONE)) {
      return pass.plan.chain;
    }
  }

  CLBuffer<byte[]> status() {
    if (status == null) {
      status = run.engine.borrowStatus();
    }
    return status;
  }

  /** Returns {@code wanted}, or a smaller power of two if that is all that a kernel can run. */
  int groupFor(String kernel, int wanted) {
    return run.isRehearsal ? wanted : Math.min(wanted, plan.kernel(kernel).maxGroup());
  }

  /**
   * Queues a kernel with {@code own} arguments, followed by the status and the job's parameters.
   */
  void launch(String name, long groups, int group, @Nullable Object... own) {
    boolean isFirst = !hasLaunched;
    hasLaunched = true;
    if (run.isRehearsal) {
      if (isFirst) {
        run.passes.add(plan.chain.explain(recipe.purpose(), length));
      }
      return;
    }
    CLKernel kernel = plan.kernel(name).kernel();
    arguments.replaceAll(each -> each.getClass().isArray() ? upload(each) : each);
    @Nullable Object[] all = Arrays.copyOf(own, own.length + 1 + arguments.size());
    all[own.length] = status();
    for (int i = 0; i < arguments.size(); i++) {
      all[own.length + 1 + i] = arguments.get(i);
    }
    isSuspect = plan.chain.translation.canFail() || run.tuning.cutsLoops();
    run.clu.getCommandQueue().launch(kernel, CLRange.of(groups * group).local(group), all);
    // The kernel stays in the cache, where it must not keep a forgotten list from the collector.
    for (int i = 0; i < all.length; i++) {
      if (all[i] instanceof CLBuffer<?> buffer && Numbers.bytesOf(buffer) > 64 << 10) {
        kernel.setArg(i, null);
      }
    }
  }

  /** Copies a captured array for this run, since its elements may have changed since the last. */
  @SuppressWarnings("unchecked") // A buffer checks the class of each array that it is given.
  private CLBuffer<?> upload(Object captured) {
    Object array = HostArrays.transferable(captured);
    int count = Array.getLength(array);
    CLBuffer<Object> buffer = run.scratch((CLType<Object>) HostArrays.typeOf(array), count);
    buffer.write(0, array, 0, count);
    return buffer;
  }

  /** Waits for the launches, and throws what their lambdas would have. */
  Status await() {
    return run.isRehearsal ? Status.counting(length) : accept(Status.of(status().read()));
  }

  /** Takes the status that the launches ended with, and throws what their lambdas would have. */
  Status accept(Status read) {
    if (read.fault() != 0) {
      throw plan.chain.exceptionOf(read);
    }
    isSuspect = false;
    return read;
  }

  /** Does {@link #await} only if a lambda can throw, and otherwise leaves the work queued. */
  void awaitFaults() {
    if (isSuspect) {
      await();
    }
  }

  @Override
  public void close() {
    if (status != null && isSuspect) {
      status.close();
    } else if (status != null) {
      run.engine.giveBack(status);
    }
  }
}
