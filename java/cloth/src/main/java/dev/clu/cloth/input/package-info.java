/** Reads what users write: scene files, and meshes in OBJ. */
package dev.clu.cloth.input;
