package dev.clu.cloth.window;

import dev.clu.CLDevice;
import dev.clu.cloth.input.SceneFile;
import org.jspecify.annotations.Nullable;

/**
 * What the window plays.
 *
 * @param size the particles along a sheet's longer side; null for the file's own
 */
public record Selection(SceneFile file, @Nullable Integer size, CLDevice device) {}
