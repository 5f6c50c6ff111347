/**
 * What any solver of particles can use: their layout on the device, and the effects that change
 * their velocities between steps. The kernels are in kernels/cloth.
 */
package dev.clu.cloth.particles;
