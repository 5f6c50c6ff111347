/**
 * Writes a simulation to files: PC2 point caches, OBJ meshes, PNG pictures and animated GIFs.
 *
 * <p>{@code Export.open} chooses a format by the file's extension. An export takes one frame at a
 * time and writes it at once, so memory doesn't grow with the length of a run. What has been
 * written stays readable if the run stops: {@code AtomicFile} renames a file into place only when
 * it is complete, and the PC2 and GIF writers make their file valid again after each frame. Only
 * {@code Gif} needs the module java.desktop.
 */
package dev.clu.cloth.export;
