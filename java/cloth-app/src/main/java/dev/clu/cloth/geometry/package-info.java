/**
 * Vectors and triangle meshes on the host. Nothing here depends on cloth or on OpenCL.
 *
 * <p>A {@code Model} keeps a mesh in two forms: the vertices and {@code Faces} of its file, which
 * exports must preserve, and a cleaned {@code TriangleMesh} with coincident vertices welded, which
 * is simulated. A <em>corner</em> is one triangle's use of a vertex, and a <em>side</em> is one
 * triangle's use of an edge. From a triangle mesh, {@code Edges} derives adjacency, {@code
 * Refinement} a subdivided mesh for drawing, and {@code DistanceField} the signed distances for
 * collisions.
 */
package dev.clu.cloth.geometry;
