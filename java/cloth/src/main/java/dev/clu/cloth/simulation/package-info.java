/** Runs a scene on a device. Start at {@link dev.clu.cloth.simulation.Simulation}. */
package dev.clu.cloth.simulation;
