package dev.clu;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * Checks a kernel's arguments and packs them into a block that the native library reads in one
 * call; walking boxed values through JNI would cost more than setting them does.
 *
 * <p>Callers hold this object's monitor from packing until the native call has returned.
 */
final class Arguments {
  final ByteBuffer block;

  private final String kernelName;
  private final CLParameter[] parameters;
  private final ArgumentRule[] rules;
  private final Slot[] slots;

  /** Whether others may set arguments through the kernel's handle. */
  boolean isExposed;

  /** {@code layout} is where each slot starts, and then where the last one ends. */
  Arguments(String kernelName, CLParameter[] parameters, int[] layout) {
    this.kernelName = kernelName;
    this.parameters = parameters;
    block = ByteBuffer.allocateDirect(layout[parameters.length] + 1).order(ByteOrder.nativeOrder());
    rules = Arrays.stream(parameters).map(ArgumentRule::of).toArray(ArgumentRule[]::new);
    slots = new Slot[parameters.length];
    for (int i = 0; i < slots.length; i++) {
      slots[i] = new Slot(block, layout[i], layout[i + 1], parameters[i]);
    }
  }

  /** Java passes a lone {@code null} to a varargs method as a null array. */
  static @Nullable Object[] orOneNull(@Nullable Object @Nullable [] args) {
    return args == null ? new Object[1] : args;
  }

  List<CLParameter> parameters() {
    return List.of(parameters);
  }

  int indexOf(String name) {
    for (int i = 0; i < parameters.length; i++) {
      if (!name.isEmpty() && parameters[i].getName().equals(name)) {
        return i;
      }
    }
    throw new IllegalArgumentException(this + " has no parameter '" + name + "'");
  }

  /** Returns a bit for each slot that the native library must read; it reads all past the 64th. */
  long packAll(@Nullable Object[] values) {
    if (values.length != slots.length) {
      String noun = slots.length == 1 ? " argument" : " arguments";
      throw new IllegalArgumentException(
          this + " takes " + slots.length + noun + ", but got " + values.length);
    }
    long changed = isExposed ? -1 : 0;
    for (int i = 0; i < values.length; i++) {
      Slot slot = slots[i];
      if (!slot.putCommon(values[i])) {
        pack(i, values[i]);
      }
      if (slot.isChanged) {
        changed |= 1L << i;
      }
    }
    return changed;
  }

  void pack(int index, @Nullable Object value) {
    if (index < 0 || index >= parameters.length) {
      throw new IllegalArgumentException(this + " has no argument " + index);
    }
    CLParameter parameter = parameters[index];
    if (!rules[index].pack(parameter, value, slots[index])) {
      String name = parameter.getName().isEmpty() ? "" : " '" + parameter.getName() + "'";
      throw new IllegalArgumentException(
          this + ": argument " + index + name + " " + ArgumentAdvice.explain(parameter, value));
    }
  }

  /** Notes that the native library has taken the {@code values} that {@link #packAll} marked. */
  void appliedAll(@Nullable Object[] values, long changed) {
    if (values.length > Long.SIZE || isExposed) {
      for (int i = 0; i < values.length; i++) {
        applied(i, values[i]);
      }
      return;
    }
    for (long left = changed; left != 0; left &= left - 1) {
      int index = Long.numberOfTrailingZeros(left);
      slots[index].applied(values[index]);
    }
  }

  void applied(int index, @Nullable Object value) {
    if (slots[index].isChanged) {
      slots[index].applied(value);
    }
  }

  void releaseAll() {
    Arrays.stream(slots).forEach(slot -> slot.applied(null));
  }

  /** Returns the kernel's signature. */
  @Override
  public String toString() {
    return Arrays.stream(parameters)
        .map(CLParameter::toString)
        .collect(Collectors.joining(", ", kernelName + "(", ")"));
  }
}
