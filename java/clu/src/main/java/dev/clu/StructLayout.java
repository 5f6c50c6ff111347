package dev.clu;

import static java.util.Objects.requireNonNull;

import dev.clu.internal.Layout;
import dev.clu.internal.PrimitiveArrays;
import dev.clu.internal.RecordArrays;
import java.lang.annotation.Annotation;
import java.lang.reflect.AccessibleObject;
import java.lang.reflect.Constructor;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.RecordComponent;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** A record as a C struct: each field at the next multiple of its alignment. */
final class StructLayout implements Layout.Struct {
  /** Far more than a struct should be, and far from overflowing an offset. */
  private static final int MAX_SIZE = 1 << 20;

  private static final Set<Integer> LANES = Set.of(2, 3, 4, 8, 16);
  private static final ClassValue<StructLayout> KNOWN =
      new ClassValue<>() {
        @Override
        protected StructLayout computeValue(Class<?> type) {
          return new StructLayout(type, List.of());
        }
      };

  /** Converts whole arrays of the record. */
  final RecordArrays arrays = new RecordArrays(this);

  private final Constructor<?> constructor;
  private final List<Field> fields = new ArrayList<>();
  private final int size;
  private final int alignment;

  private StructLayout(Class<?> type, List<Class<?>> enclosing) {
    RecordComponent[] components = type.getRecordComponents();
    if (components == null || components.length == 0 || enclosing.contains(type)) {
      throw new IllegalArgumentException(
          type.getName()
              + " can't be a struct: it must be a record that has components and doesn't contain"
              + " itself");
    }
    List<Class<?>> path = new ArrayList<>(enclosing);
    path.add(type);
    int end = 0;
    for (RecordComponent component : components) {
      String name = type.getSimpleName() + "." + component.getName();
      Layout layout = layoutOf(component, name, path);
      int offset = (int) roundUp(end, layout.alignment());
      fields.add(new Field(name, opened(component.getAccessor(), type), layout, offset));
      end = requireSmall((long) offset + layout.size(), name);
    }
    alignment = fields.stream().mapToInt(field -> field.layout().alignment()).max().orElseThrow();
    size = (int) roundUp(end, alignment);
    try {
      constructor =
          opened(
              type.getDeclaredConstructor(
                  Arrays.stream(components).map(RecordComponent::getType).toArray(Class<?>[]::new)),
              type);
    } catch (NoSuchMethodException e) {
      throw new IllegalArgumentException(type.getName() + " has no canonical constructor", e);
    }
  }

  static StructLayout of(Class<?> type) {
    return KNOWN.get(type);
  }

  private static Layout layoutOf(RecordComponent component, String name, List<Class<?>> path) {
    CLVector vector = annotationOf(component, CLVector.class);
    CLArray array = annotationOf(component, CLArray.class);
    boolean isArray = component.getType().isArray();
    if (isArray == (vector == null && array == null)) {
      throw new IllegalArgumentException(
          name
              + (isArray
                  ? " needs its length: add @CLVector or @CLArray"
                  : " is annotated, so it must be an array"));
    }
    Class<?> type = isArray ? component.getType().getComponentType() : component.getType();
    int width = type == char.class ? 0 : PrimitiveArrays.widthOf(type);
    if (width == 0 && !type.isRecord()) {
      throw new IllegalArgumentException(
          name
              + " is a "
              + type.getSimpleName()
              + "; use byte, short, int, long, float, double or a record");
    }
    Layout element = width > 0 ? new Scalar(type, width) : new StructLayout(type, path);
    if (vector != null && (width == 0 || !LANES.contains(vector.value()))) {
      throw new IllegalArgumentException(name + " must be a vector of 2, 3, 4, 8 or 16 numbers");
    }
    int count =
        array == null
            ? 1
            : requireSmall((long) array.value() * element.size(), name) / element.size();
    return isArray
        ? new Sequence(name, type, element, vector == null ? 1 : vector.value(), count)
        : element;
  }

  /** Returns the annotation of a component, or else of its field, which is where Kotlin puts it. */
  private static <A extends Annotation> @Nullable A annotationOf(
      RecordComponent component, Class<A> kind) {
    A own = component.getAnnotation(kind);
    if (own != null) {
      return own;
    }
    try {
      return component
          .getDeclaringRecord()
          .getDeclaredField(component.getName())
          .getAnnotation(kind);
    } catch (NoSuchFieldException renamedByAnObfuscator) {
      return null;
    }
  }

  private static int requireSmall(long bytes, String name) {
    if (bytes <= 0 || bytes > MAX_SIZE) {
      throw new IllegalArgumentException(
          "a struct must be from 1 to " + MAX_SIZE + " bytes, but " + name + " makes it " + bytes);
    }
    return (int) bytes;
  }

  private static <T extends AccessibleObject> T opened(T member, Class<?> type) {
    if (!member.trySetAccessible()) {
      throw new IllegalArgumentException(
          "CLU can't read "
              + type.getName()
              + "; add 'opens "
              + type.getPackageName()
              + " to dev.clu' to its module");
    }
    return member;
  }

  static long roundUp(long value, long multiple) {
    return (value + multiple - 1) / multiple * multiple;
  }

  @Override
  public int size() {
    return size;
  }

  @Override
  public int alignment() {
    return alignment;
  }

  @Override
  public Constructor<?> constructor() {
    return constructor;
  }

  @Override
  public List<Field> fields() {
    return fields;
  }

  @Override
  public void write(ByteBuffer bytes, int at, Object value) {
    requireNonNull(value, IF_NULL);
    try {
      for (Field field : fields) {
        field
            .layout()
            .write(
                bytes,
                at + field.offset(),
                requireNonNull(field.accessor().invoke(value), field.name()));
      }
    } catch (ReflectiveOperationException e) {
      throw thrownBy(e);
    }
  }

  @Override
  public Object read(ByteBuffer bytes, int at) {
    Object[] values = new Object[fields.size()];
    Arrays.setAll(values, i -> fields.get(i).layout().read(bytes, at + fields.get(i).offset()));
    try {
      return constructor.newInstance(values);
    } catch (ReflectiveOperationException e) {
      throw thrownBy(e);
    }
  }

  /** A record's own checks keep their exceptions. */
  private static RuntimeException thrownBy(ReflectiveOperationException e) {
    return e instanceof InvocationTargetException && e.getCause() instanceof RuntimeException own
        ? own
        : new IllegalStateException(e);
  }
}
