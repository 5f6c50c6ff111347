package dev.clu;

import java.lang.annotation.Documented;
import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;

/**
 * Makes an array in a {@linkplain CLType#of record} an OpenCL vector, such as {@code @CLVector(3)
 * float[] position} for {@code float3 position}.
 */
@Documented
@Retention(RetentionPolicy.RUNTIME)
// Kotlin can't annotate a record component, and annotates its field instead.
@Target({ElementType.RECORD_COMPONENT, ElementType.FIELD})
public @interface CLVector {
  /** Returns the lanes: 2, 3, 4, 8 or 16. */
  int value();
}
