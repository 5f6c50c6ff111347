/**
 * The one interface behind which solvers plug in. A {@link dev.clu.cloth.simulation.Simulation}
 * checks the caller's values, works out where everything is to be at the end of each step, and
 * leaves the physics to its {@link dev.clu.cloth.spi.Solver}.
 */
package dev.clu.cloth.spi;
