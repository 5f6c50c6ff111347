/**
 * The {@code cloth} command. It is a program on the public API of CLU, and has no API of its own.
 */
package dev.clu.cloth;
