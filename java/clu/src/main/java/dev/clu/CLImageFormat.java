package dev.clu;

import static java.util.Objects.requireNonNull;

import dev.clu.internal.BaseType;
import java.util.Arrays;
import java.util.Optional;

/**
 * What an image's pixels are made of.
 *
 * @param channels which channels a pixel has, in the order of memory
 * @param encoding how each is stored
 */
public record CLImageFormat(Channels channels, Encoding encoding) {
  /** Four bytes that kernels read as 0 to 1; every device with images has it. */
  public static final CLImageFormat RGBA8 = new CLImageFormat(Channels.RGBA, Encoding.UNORM_INT8);

  /** The channels of a pixel. */
  public enum Channels {
    /** Red. */
    R(0x10B0, 1),
    /** Alpha. */
    A(0x10B1, 1),
    /** Red and green. */
    RG(0x10B2, 2),
    /** Red and alpha. */
    RA(0x10B3, 2),
    /** Red, green, blue and alpha. */
    RGBA(0x10B5, 4),
    /** Blue, green, red and alpha: an ARGB int in memory. */
    BGRA(0x10B6, 4),
    /** Alpha, red, green and blue. */
    ARGB(0x10B7, 4),
    /** One value for all four channels. */
    INTENSITY(0x10B8, 1),
    /** One value for the three colours. */
    LUMINANCE(0x10B9, 1);

    final int code;
    final int count;

    Channels(int code, int count) {
      this.code = code;
      this.count = count;
    }
  }

  /** How a channel is stored. */
  public enum Encoding {
    /** A byte, read as -1 to 1. */
    SNORM_INT8(0x10D0, BaseType.CHAR),
    /** A short, read as -1 to 1. */
    SNORM_INT16(0x10D1, BaseType.SHORT),
    /** A byte, read as 0 to 1. */
    UNORM_INT8(0x10D2, BaseType.UCHAR),
    /** A short, read as 0 to 1. */
    UNORM_INT16(0x10D3, BaseType.USHORT),
    /** A signed byte. */
    SIGNED_INT8(0x10D7, BaseType.CHAR),
    /** A signed short. */
    SIGNED_INT16(0x10D8, BaseType.SHORT),
    /** A signed int. */
    SIGNED_INT32(0x10D9, BaseType.INT),
    /** An unsigned byte. */
    UNSIGNED_INT8(0x10DA, BaseType.UCHAR),
    /** An unsigned short. */
    UNSIGNED_INT16(0x10DB, BaseType.USHORT),
    /** An unsigned int. */
    UNSIGNED_INT32(0x10DC, BaseType.UINT),
    /** A half. */
    HALF_FLOAT(0x10DD, BaseType.HALF),
    /** A float. */
    FLOAT(0x10DE, BaseType.FLOAT);

    final int code;
    final BaseType base;

    Encoding(int code, BaseType base) {
      this.code = code;
      this.base = base;
    }
  }

  /** Refuses nulls. */
  public CLImageFormat {
    requireNonNull(channels, "channels");
    requireNonNull(encoding, "encoding");
  }

  /** Returns the format with OpenCL's codes, unless it is one that has no name here. */
  static Optional<CLImageFormat> of(int order, int type) {
    return Arrays.stream(Channels.values())
        .filter(channels -> channels.code == order)
        .flatMap(
            channels ->
                Arrays.stream(Encoding.values())
                    .filter(encoding -> encoding.code == type)
                    .map(encoding -> new CLImageFormat(channels, encoding)))
        .findFirst();
  }

  int pixelSize() {
    return channels.count * encoding.base.size;
  }
}
