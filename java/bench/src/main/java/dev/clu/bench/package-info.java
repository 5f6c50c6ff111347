/** Benchmarks of the library, beside its peers. */
@NullMarked
package dev.clu.bench;

import org.jspecify.annotations.NullMarked;
