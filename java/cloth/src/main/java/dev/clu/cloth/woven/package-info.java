/**
 * The built-in solver: woven fabric as triangles, advanced in small explicit steps. The kernels are
 * in kernels/woven, and docs/solver.md describes the model.
 *
 * <p>Threads are so stiff that they set the length of a <em>step</em>. All else is slower, and is
 * worked out once for a <em>stride</em> of several steps: bending, wind, and the planes that stand
 * for the nearest colliders. A step is then one short kernel.
 *
 * <p>An {@code Assembly} numbers the particles of all cloths in one row. {@code Membrane} and
 * {@code Bending} turn rest shapes into the kernels' constants, and {@code Elements} holds those on
 * the device until a fabric changes. {@code Anchors} has the pins and their tethers, {@code
 * Colliders} what cloth can't pass, and {@code Strides} the work of a stride. {@code Spans} paces
 * the searches of {@code dev.clu.cloth.contact}, and {@code WovenSolver} puts it all in order.
 */
package dev.clu.cloth.woven;
