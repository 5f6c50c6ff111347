/** What the other packages throw when the user, and not the program, has something to mend. */
package dev.clu.cloth.failure;
