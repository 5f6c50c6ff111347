/**
 * Reads and validates the files that users write: scenes in TOML, and meshes in Wavefront OBJ.
 *
 * <p>{@code SceneFile} is the entry point. It keeps the parsed file, so that the scene can be built
 * again at another resolution. {@code SceneTables}, {@code ShapeTables} and {@code WorldTables}
 * turn TOML tables into the records of {@code scene}. They read every value through {@code Table},
 * which checks its type and range and reports a mistake with its file and line. {@code Meshes}
 * loads and places the meshes that {@code ObjReader} parses. Sizes and counts are limited here, so
 * later stages can trust a scene.
 */
package dev.clu.cloth.input;
