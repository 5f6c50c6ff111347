/**
 * What the library needs and its users don't. The module doesn't export this package, and nothing
 * in it is kept from one release to the next.
 *
 * <p>It has five parts, none of which imports from {@code dev.clu}:
 *
 * <ul>
 *   <li><b>Loading.</b> {@link dev.clu.internal.NativeLibrary} unpacks and starts the native
 *       library, as the {@link dev.clu.internal.Settings} say.
 *   <li><b>Lifetimes.</b> A {@link dev.clu.internal.Handle} owns one native object. {@link
 *       dev.clu.internal.Collector} releases the forgotten ones.
 *   <li><b>Data.</b> {@link dev.clu.internal.Layout}, {@link dev.clu.internal.HostSpan} and {@link
 *       dev.clu.internal.PackedArguments} put Java's values in the form that native code reads.
 *   <li><b>Waiting.</b> {@link dev.clu.internal.Completions} polls events for their futures, and
 *       {@link dev.clu.internal.Waits} keeps a virtual thread from blocking its carrier.
 *   <li><b>Resources.</b> {@link dev.clu.internal.Resources} finds sources in modules and jars.
 * </ul>
 */
@NullMarked
package dev.clu.internal;

import org.jspecify.annotations.NullMarked;
