package dev.clu;

import java.lang.annotation.Documented;
import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;

/**
 * Makes an array in a {@linkplain CLType#of record} a C array, such as {@code @CLArray(3) float[]
 * weights} for {@code float weights[3]}. With {@link CLVector} too, it is an array of vectors,
 * whose lanes follow each other in one Java array.
 */
@Documented
@Retention(RetentionPolicy.RUNTIME)
// Kotlin can't annotate a record component, and annotates its field instead.
@Target({ElementType.RECORD_COMPONENT, ElementType.FIELD})
public @interface CLArray {
  /** Returns the number of elements. */
  int value();
}
