package dev.clu.cloth.scene;

/**
 * What a cloth is made of: springs in version 1 of the scene format, and a woven fabric in version
 * 2.
 */
public sealed interface Material permits SpringMaterial, Woven {}
