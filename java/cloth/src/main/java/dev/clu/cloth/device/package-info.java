/** What the solver and the renderer share in their use of a device. */
package dev.clu.cloth.device;
