package dev.clu.internal;

import static java.lang.invoke.MethodType.methodType;

import java.lang.invoke.MethodHandle;
import java.lang.reflect.InvocationTargetException;
import java.nio.ByteBuffer;
import org.jspecify.annotations.Nullable;

/**
 * Converts arrays of one class of record to and from structs that lie one after another.
 *
 * <p>It starts with the layout's own methods, which use reflection: slow, but ready at once. When
 * enough has been converted to repay the milliseconds that {@link LayoutHandles} takes, it changes
 * to method handles. Reading and writing change separately, since many programs do only one.
 *
 * <p>Thread-safe. A race can only put off the change, or compose a handle twice.
 */
public final class RecordArrays {
  /** Reflection converts this many bytes in about the time that composing a handle takes. */
  public static final int MAX_REFLECTED_BYTES = 256 << 10;

  private final Layout.Struct struct;
  private long bytesRead;
  private long bytesWritten;
  private volatile @Nullable MethodHandle reader;
  private volatile @Nullable MethodHandle writer;

  /** Makes a converter for the records that {@code struct} describes. */
  public RecordArrays(Layout.Struct struct) {
    this.struct = struct;
  }

  /** Reads {@code count} structs from the start of {@code bytes} into {@code records}. */
  public void read(ByteBuffer bytes, Object[] records, int from, int count) {
    int size = struct.size();
    try {
      MethodHandle handle = readerFor((long) count * size);
      for (int i = 0; i < count; i++) {
        records[from + i] =
            handle == null
                ? struct.read(bytes, i * size)
                : (Object) handle.invokeExact(bytes, i * size);
      }
    } catch (Throwable e) {
      throw asReflectionWouldThrow(e);
    }
  }

  /** Writes {@code count} of {@code records} as structs at the start of {@code bytes}. */
  public void write(ByteBuffer bytes, Object[] records, int from, int count) {
    int size = struct.size();
    try {
      MethodHandle handle = writerFor((long) count * size);
      for (int i = 0; i < count; i++) {
        if (handle == null) {
          struct.write(bytes, i * size, records[from + i]);
        } else {
          handle.invokeExact(bytes, i * size, records[from + i]);
        }
      }
    } catch (Throwable e) {
      throw asReflectionWouldThrow(e);
    }
  }

  /** Returns the handle for reading this many more bytes, or null if it wouldn't pay yet. */
  private @Nullable MethodHandle readerFor(long bytes) throws ReflectiveOperationException {
    if (reader == null) {
      bytesRead += bytes;
      if (bytesRead > MAX_REFLECTED_BYTES) {
        reader =
            LayoutHandles.reader(struct, struct.constructor().getDeclaringClass())
                .asType(methodType(Object.class, ByteBuffer.class, int.class));
      }
    }
    return reader;
  }

  /** Returns the handle for writing this many more bytes, or null if it wouldn't pay yet. */
  private @Nullable MethodHandle writerFor(long bytes) throws ReflectiveOperationException {
    if (writer == null) {
      bytesWritten += bytes;
      if (bytesWritten > MAX_REFLECTED_BYTES) {
        writer =
            LayoutHandles.writer(struct, struct.constructor().getDeclaringClass())
                .asType(methodType(void.class, ByteBuffer.class, int.class, Object.class));
      }
    }
    return writer;
  }

  /** Makes a failure in a record's own code look the same before and after the change. */
  private static RuntimeException asReflectionWouldThrow(Throwable thrown) {
    if (thrown instanceof VirtualMachineError outOfResources) {
      throw outOfResources;
    }
    return thrown instanceof RuntimeException own
        ? own
        : new IllegalStateException(new InvocationTargetException(thrown));
  }
}
