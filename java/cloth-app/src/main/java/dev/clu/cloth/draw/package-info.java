/**
 * A software renderer that runs on the OpenCL device, so that only finished pixels are read back.
 * Its kernels are in kernels/draw.
 *
 * <p>Everything is drawn on the <em>stage</em>, a coordinate system in which every scene has the
 * same size; {@code StageTransform} maps a scene into it. {@code Surface} holds all the triangles:
 * those of the cloth, which a {@code Follower} moves to the particles, and those of each {@code
 * ColliderMesh}.
 *
 * <p>For each picture, {@code Renderer} updates the surface, has {@code Lighting} draw shadow maps
 * and light the vertices, has {@code Rasteriser} find the nearest triangle at each sample, and then
 * shades the samples into a {@code Picture}.
 */
package dev.clu.cloth.draw;
