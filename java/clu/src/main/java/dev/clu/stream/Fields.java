package dev.clu.stream;

import java.lang.reflect.Field;
import java.lang.reflect.Modifier;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** Reads the fields of the user's records, lambdas and classes. */
final class Fields {
  private static final ClassValue<Field[]> OF_RECORDS =
      new ClassValue<>() {
        @Override
        protected Field[] computeValue(Class<?> record) {
          Field[] fields =
              Arrays.stream(record.getDeclaredFields())
                  .filter(field -> !Modifier.isStatic(field.getModifiers()))
                  .toArray(Field[]::new);
          if (!Arrays.stream(fields).allMatch(Field::trySetAccessible)) {
            throw new CLLambdaException(
                "CLU can't read the record " + record.getName() + "; " + howToOpen(record));
          }
          return fields;
        }
      };

  private Fields() {}

  /** Returns a record's fields, not its accessors, which are code that the device runs itself. */
  static Field[] ofRecord(Class<?> record) {
    return OF_RECORDS.get(record);
  }

  static String howToOpen(Class<?> type) {
    return "add 'opens " + type.getPackageName() + " to dev.clu' to its module";
  }

  static @Nullable Object[] values(Field[] fields, Object owner) {
    @Nullable Object[] values = new Object[fields.length];
    for (int i = 0; i < values.length; i++) {
      values[i] = value(fields[i], owner);
    }
    return values;
  }

  /** Returns the value of a field that has been made accessible. */
  static @Nullable Object value(Field field, @Nullable Object owner) {
    try {
      return field.get(owner);
    } catch (IllegalAccessException e) {
      throw new IllegalStateException(e);
    }
  }
}
