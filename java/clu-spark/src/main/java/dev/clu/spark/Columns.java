package dev.clu.spark;

import java.lang.reflect.AccessibleObject;
import java.lang.reflect.Constructor;
import java.lang.reflect.Method;
import java.lang.reflect.RecordComponent;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import org.apache.spark.sql.Column;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.RowFactory;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.StructField;
import org.apache.spark.sql.types.StructType;

/** A record of numbers, as a row with a column of the same name for each component. */
final class Columns<T extends Record> {
  private static final Map<Class<?>, DataType> TYPES =
      Map.of(
          byte.class, DataTypes.ByteType,
          short.class, DataTypes.ShortType,
          int.class, DataTypes.IntegerType,
          long.class, DataTypes.LongType,
          float.class, DataTypes.FloatType,
          double.class, DataTypes.DoubleType);

  final StructType schema;

  private final Class<T> type;
  private final Constructor<T> constructor;
  private final Method[] accessors;

  Columns(Class<T> type) {
    this.type = type;
    RecordComponent[] components = type.getRecordComponents();
    schema = DataTypes.createStructType(Arrays.stream(components).map(this::fieldOf).toList());
    accessors = Arrays.stream(components).map(RecordComponent::getAccessor).toArray(Method[]::new);
    try {
      constructor =
          type.getDeclaredConstructor(
              Arrays.stream(components).map(RecordComponent::getType).toArray(Class<?>[]::new));
    } catch (NoSuchMethodException e) {
      throw new AssertionError("every record has its canonical constructor", e);
    }
    constructor.setAccessible(true);
    AccessibleObject.setAccessible(accessors, true);
  }

  private StructField fieldOf(RecordComponent component) {
    DataType column = TYPES.get(component.getType());
    if (column == null) {
      throw new IllegalArgumentException(
          "the column '"
              + component.getName()
              + "' of "
              + type.getSimpleName()
              + " must be a primitive number, but is "
              + component.getType().getSimpleName());
    }
    return DataTypes.createStructField(component.getName(), column, false);
  }

  /** Returns the record's columns of a dataset, after checking their types. */
  Dataset<Row> select(Dataset<?> data) {
    List<String> names = List.of(data.columns());
    for (String name : schema.fieldNames()) {
      if (names.stream().noneMatch(name::equalsIgnoreCase)) {
        throw new IllegalArgumentException(
            type.getSimpleName() + " needs the column '" + name + "', but there are only " + names);
      }
    }
    Dataset<Row> selected =
        data.select(Arrays.stream(schema.fieldNames()).map(data::col).toArray(Column[]::new));
    for (int i = 0; i < accessors.length; i++) {
      String found = selected.schema().fields()[i].dataType().simpleString();
      String wanted = schema.fields()[i].dataType().simpleString();
      if (!found.equals(wanted)) {
        throw new IllegalArgumentException(
            "the column '"
                + accessors[i].getName()
                + "' is of type "
                + found
                + ", but "
                + type.getSimpleName()
                + " takes "
                + wanted
                + "; cast the column, or change the record");
      }
    }
    return selected;
  }

  /** Takes a row of {@link #select}. */
  T recordOf(Row row) {
    Object[] values = new Object[accessors.length];
    for (int i = 0; i < values.length; i++) {
      if (row.isNullAt(i)) {
        throw new IllegalArgumentException(
            "the column '"
                + accessors[i].getName()
                + "' has a null, which a device can't hold; use na().drop() or na().fill() first");
      }
      values[i] = row.get(i);
    }
    try {
      return constructor.newInstance(values);
    } catch (ReflectiveOperationException e) {
      throw new IllegalArgumentException(type.getSimpleName() + " refused the row " + row, e);
    }
  }

  Row rowOf(T record) {
    Object[] values = new Object[accessors.length];
    try {
      for (int i = 0; i < values.length; i++) {
        values[i] = accessors[i].invoke(record);
      }
    } catch (ReflectiveOperationException e) {
      throw new IllegalArgumentException("an accessor of " + type.getSimpleName() + " failed", e);
    }
    return RowFactory.create(values);
  }
}
