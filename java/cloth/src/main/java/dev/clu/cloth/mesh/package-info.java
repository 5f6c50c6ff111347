/** Algorithms on triangle meshes, which run on the host while a simulation is set up. */
package dev.clu.cloth.mesh;
