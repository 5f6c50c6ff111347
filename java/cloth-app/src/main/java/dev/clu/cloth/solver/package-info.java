/**
 * Advances a scene on an OpenCL device, as a {@code Run}. The library runs a scene of version 2,
 * through {@code LibraryRun}.
 *
 * <p>All else here is for version 1, a mass-spring system integrated by symplectic Euler. The
 * kernels are in kernels/springs, and docs/springs.md describes the model.
 *
 * <p>{@code SpringSolver} is the entry point. It keeps the particles' {@code State} and the {@code
 * Obstacles} for as long as the scene runs, and replaces its {@code Dynamics} whenever the material
 * or the wind changes. The dynamics take the time step from the cloth's {@code SpringNetwork}, and
 * hold a {@code Stepper}: a kernel that may take several steps in one launch, which is called a
 * <em>pass</em>. {@code StepKernel} chooses the one that suits the device.
 *
 * <p>Wind, tearing, self-collision and the mouse's {@code Grab} are each an {@code Effect}, with
 * kernels that run between passes, so the stepping kernels needn't know of them.
 */
package dev.clu.cloth.solver;
