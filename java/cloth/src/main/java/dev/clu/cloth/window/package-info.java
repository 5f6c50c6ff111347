/** The Swing window. No other package may need java.desktop, which a GPU host can lack. */
package dev.clu.cloth.window;
