/**
 * What the command does with meshes on the host. Nothing here depends on OpenCL.
 *
 * <p>A {@code Model} keeps a mesh in two forms: the vertices and {@code Faces} of its file, which
 * exports must preserve, and a cleaned {@code TriangleMesh} with coincident vertices welded, which
 * is simulated. From a triangle mesh, {@code Refinement} derives a subdivided mesh for drawing, and
 * {@code DistanceField} the signed distances for the spring solver's collisions.
 */
package dev.clu.cloth.geometry;
