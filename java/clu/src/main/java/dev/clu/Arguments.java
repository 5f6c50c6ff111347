package dev.clu;

import dev.clu.internal.Handle;
import dev.clu.internal.PackedArguments;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * Checks a kernel's arguments against its signature, and converts them for the native library.
 *
 * <p>This is the only check of their types. The native library keeps track of what is set, and of
 * what has changed or been closed since. All that is remembered here is the objects themselves, to
 * keep them from the garbage collector.
 *
 * <p>Callers hold this object's monitor from packing until the native call has returned.
 */
final class Arguments {
  private final Handle kernel;
  private final String kernelName;
  private final CLParameter[] parameters;
  private final ArgumentRule[] rules;
  private final @Nullable Object[] retained;
  private final PackedArguments packed = new PackedArguments();

  Arguments(Handle kernel, String kernelName, CLParameter[] parameters) {
    this.kernel = kernel;
    this.kernelName = kernelName;
    this.parameters = parameters;
    rules = Arrays.stream(parameters).map(ArgumentRule::of).toArray(ArgumentRule[]::new);
    retained = new Object[parameters.length];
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
    // PoCL's own name for a parameter such as 'length', which programs may have come to use.
    if (name.startsWith("_cl_")) {
      return indexOf(name.substring("_cl_".length()));
    }
    throw new IllegalArgumentException(this + " has no parameter '" + name + "'");
  }

  synchronized void set(int index, @Nullable Object value) {
    if (index < 0 || index >= parameters.length) {
      throw new IllegalArgumentException(this + " has no argument " + index);
    }
    packed.clear();
    pack(index, value);
    apply(kernel, index, packed.array(), packed.size());
    retained[index] = value;
  }

  synchronized void setAll(@Nullable Object[] values) {
    requireCount(values);
    packAll(values);
    apply(kernel, 0, packed.array(), packed.size());
    retain(values);
  }

  /** Returns {@code values} packed. There must be one for each parameter, or none. */
  PackedArguments packAll(@Nullable Object[] values) {
    if (values.length > 0) {
      requireCount(values);
    }
    packed.clear();
    for (int i = 0; i < values.length; i++) {
      pack(i, values[i]);
    }
    return packed;
  }

  /** Notes that the native library has taken the {@code values} that were packed. */
  void retain(@Nullable Object[] values) {
    System.arraycopy(values, 0, retained, 0, values.length);
  }

  synchronized void releaseAll() {
    Arrays.fill(retained, null);
  }

  /** Returns the kernel's signature. */
  @Override
  public String toString() {
    return Arrays.stream(parameters)
        .map(CLParameter::toString)
        .collect(Collectors.joining(", ", kernelName + "(", ")"));
  }

  /** Returns how messages refer to an argument: {@code scale(float a): argument 0 'a'}. */
  String nameOf(int index) {
    String name = parameters[index].getName();
    return this + ": argument " + index + (name.isEmpty() ? "" : " '" + name + "'");
  }

  private void requireCount(@Nullable Object[] values) {
    if (values.length != parameters.length) {
      String noun = parameters.length == 1 ? " argument" : " arguments";
      throw new IllegalArgumentException(
          this + " takes " + parameters.length + noun + ", but got " + values.length);
    }
  }

  private void pack(int index, @Nullable Object value) {
    CLParameter parameter = parameters[index];
    if (!rules[index].pack(parameter, value, packed)) {
      throw new IllegalArgumentException(
          nameOf(index) + " " + ArgumentAdvice.explain(parameter, value));
    }
  }

  private static native void apply(Handle kernel, long first, byte[] packed, int size);
}
