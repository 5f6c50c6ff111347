/** File formats. */
package dev.clu.cloth.export;
