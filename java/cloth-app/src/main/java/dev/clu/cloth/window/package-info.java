/**
 * The Swing window that plays a scene. Apart from GIF export, only this package may use the module
 * java.desktop, which a GPU host can lack.
 *
 * <p>Two threads share the work. Swing's thread runs {@code ClothWindow} and its controls, and
 * never launches a kernel. The other runs {@code Player}, which owns the current {@code Playback},
 * keeps it in real time with a {@code Pacer}, and draws it. The controls send requests to the
 * player through {@code PlayerRequests}, and the player sends pictures and messages back through
 * {@code Screen}. The player doesn't use Swing, so it can be tested without a display.
 */
package dev.clu.cloth.window;
