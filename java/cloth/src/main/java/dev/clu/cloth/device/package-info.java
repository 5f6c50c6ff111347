/**
 * The ownership of OpenCL objects, shared by the solver and the renderer.
 *
 * <p>There are two lifetimes. A {@code Device} lasts as long as the device is in use, and caches
 * each program by its file and build options, so that changing the scene rarely compiles anything.
 * A {@code Workspace} owns the kernels and buffers of one component, such as a solver, and closes
 * them together. All work goes to the device's one in-order queue, so kernels need no events to
 * order them.
 */
package dev.clu.cloth.device;
