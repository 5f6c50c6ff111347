/** The measurements behind {@code cloth bench}. */
package dev.clu.cloth.bench;
