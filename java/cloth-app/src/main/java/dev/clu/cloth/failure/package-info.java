/**
 * The exception for problems that the user can fix, such as a mistake in a scene file, a full disk
 * or a simulation that has diverged.
 *
 * <p>Any package may throw a {@code Failure}. The command prints its message and the window shows
 * it in a dialog, with no stack trace, so the message must say what is wrong and where. It has a
 * package of its own so that throwing it makes no package depend on the command line.
 */
package dev.clu.cloth.failure;
