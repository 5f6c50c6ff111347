package dev.clu.cli.timeline;

import java.io.IOException;

/** A picture that is being drawn. Places are in pixels from its top left, and colours are RGB. */
public interface Canvas {
  /** The height of text, in a font whose characters have one width. */
  int FONT_SIZE = 11;

  /** That width, or a little more. */
  double CHARACTER_WIDTH = 6.7;

  /** Fills a rectangle. */
  void box(double x, double y, double width, double height, int colour);

  /** Writes a line of printable text, which starts at {@code x} and stands on {@code y}. */
  void text(double x, double y, String text, int colour);

  /** Returns the picture's file. */
  byte[] toBytes() throws IOException;
}
