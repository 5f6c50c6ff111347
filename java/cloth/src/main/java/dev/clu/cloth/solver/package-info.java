/** Advances a scene, with the kernels in kernels/cloth. */
package dev.clu.cloth.solver;
