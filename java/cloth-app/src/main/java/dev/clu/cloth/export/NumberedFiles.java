package dev.clu.cloth.export;

import java.io.IOException;
import java.nio.file.Path;
import java.util.Locale;

/** A file for each frame: {@code out.png} becomes {@code out_0000.png} and so on. */
final class NumberedFiles implements Export {
  private final Path pattern;
  private final AtomicFile.Content frame;
  private int count;

  NumberedFiles(Path pattern, AtomicFile.Content frame) {
    this.pattern = pattern;
    this.frame = frame;
  }

  @Override
  public void addFrame() throws IOException {
    AtomicFile.write(numbered(count), frame);
    count++;
  }

  private Path numbered(int number) {
    String name = pattern.toString();
    return AtomicFile.sibling(
        pattern,
        String.format(Locale.ROOT, "_%04d%s", number, name.substring(name.lastIndexOf('.'))));
  }

  @Override
  public String describe() {
    return numbered(0).toAbsolutePath()
        + (count > 1 ? " to " + numbered(count - 1).getFileName() : "");
  }
}
