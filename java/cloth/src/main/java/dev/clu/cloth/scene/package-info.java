/** What is simulated, as plain data. Nothing here knows of OpenCL. */
package dev.clu.cloth.scene;
