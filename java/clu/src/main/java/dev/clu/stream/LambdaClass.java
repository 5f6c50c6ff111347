package dev.clu.stream;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.io.ObjectOutputStream;
import java.io.OutputStream;
import java.io.Serializable;
import java.io.UncheckedIOException;
import java.lang.invoke.SerializedLambda;
import java.lang.reflect.Field;
import java.util.Arrays;
import java.util.concurrent.atomic.AtomicReference;
import org.jspecify.annotations.Nullable;

/**
 * What all the lambdas of one expression share: their code, and the way to what they captured.
 *
 * <p>Serialising a lambda starts by replacing it with a {@link SerializedLambda}, which has both.
 * That needs no agent and no opened package, but takes microseconds. So where the lambda's own
 * fields can be read, it is done only once.
 */
final class LambdaClass {
  private static final ClassValue<AtomicReference<LambdaClass>> KNOWN =
      new ClassValue<>() {
        @Override
        protected AtomicReference<LambdaClass> computeValue(Class<?> type) {
          return new AtomicReference<>();
        }
      };

  final Request.Lambda code;

  /** The fields that hold the captured values, in their order; null if they can't be read. */
  private final Field @Nullable [] fields;

  private LambdaClass(Object lambda) {
    SerializedLambda form = serialise(lambda);
    code =
        new Request.Lambda(
            form.getFunctionalInterfaceClass(),
            form.getFunctionalInterfaceMethodName(),
            form.getImplMethodKind(),
            form.getImplClass(),
            form.getImplMethodName(),
            form.getImplMethodSignature());
    fields = openFields(lambda.getClass(), form.getCapturedArgCount());
  }

  /** Returns whether objects of this class come from a lambda expression or a method reference. */
  static boolean isLambda(Class<?> type) {
    return type.isHidden() && type.isSynthetic();
  }

  /** Returns the class of a lambda that is {@link Serializable}. */
  static LambdaClass of(Object lambda) {
    AtomicReference<LambdaClass> known = KNOWN.get(lambda.getClass());
    if (known.get() == null) {
      known.set(new LambdaClass(lambda));
    }
    return known(lambda.getClass());
  }

  /** Returns the class of a lambda that {@link #of} has seen. */
  static LambdaClass known(Class<?> type) {
    return requireNonNull(KNOWN.get(type).get());
  }

  @Nullable Object[] captures(Object lambda) {
    if (fields != null) {
      return Fields.values(fields, lambda);
    }
    SerializedLambda form = serialise(lambda);
    @Nullable Object[] values = new Object[form.getCapturedArgCount()];
    Arrays.setAll(values, form::getCapturedArg);
    return values;
  }

  private static Field @Nullable [] openFields(Class<?> type, int count) {
    Field[] fields = new Field[count];
    try {
      for (int i = 0; i < count; i++) {
        fields[i] = type.getDeclaredField("arg$" + (i + 1));
      }
    } catch (NoSuchFieldException namedOtherwiseByThisRuntime) {
      return null;
    }
    return Arrays.stream(fields).allMatch(Field::trySetAccessible) ? fields : null;
  }

  private static SerializedLambda serialise(Object lambda) {
    try (Interceptor interceptor = new Interceptor()) {
      interceptor.writeObject(lambda);
      return (SerializedLambda) requireNonNull(interceptor.first);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /**
   * Keeps the first object that it is to write, and writes none, so it visits no captured value.
   */
  private static final class Interceptor extends ObjectOutputStream {
    @Nullable Object first;

    Interceptor() throws IOException {
      super(OutputStream.nullOutputStream());
      enableReplaceObject(true);
    }

    @Override
    protected @Nullable Object replaceObject(Object object) {
      first = object;
      return null;
    }
  }
}
