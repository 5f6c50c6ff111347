package dev.clu.cloth.scene;

import dev.clu.cloth.model.Scene;
import java.util.List;

/**
 * A scene for the library, and what moves in it.
 *
 * @param names of its cloths, for exports
 * @param colliders a track for each of its colliders
 * @param pins a track for each of its pins
 */
public record Script(Scene start, List<String> names, List<Track> colliders, List<Track> pins) {}
