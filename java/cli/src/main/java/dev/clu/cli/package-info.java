/** The {@code clu} command. */
@NullMarked
package dev.clu.cli;

import org.jspecify.annotations.NullMarked;
