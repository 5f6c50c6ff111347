/** Points and triangle meshes, on the host. It knows nothing of cloth or of devices. */
package dev.clu.cloth.geometry;
