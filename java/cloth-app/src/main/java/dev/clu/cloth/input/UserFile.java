package dev.clu.cloth.input;

import static java.nio.charset.StandardCharsets.UTF_16;
import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.BufferedInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.io.Reader;
import java.nio.file.Files;
import java.nio.file.Path;

/** Opens a user's file, if it is within a limit. */
final class UserFile {
  private UserFile() {}

  static InputStream openBytes(Path file, int maxMebibytes) throws IOException {
    if (Files.exists(file) && !Files.isRegularFile(file)) {
      throw new IOException("it is not a file");
    }
    long size = Files.size(file);
    if (size > (long) maxMebibytes << 20) {
      throw new IOException("it has " + size + " bytes, and the limit is " + maxMebibytes + " MiB");
    }
    return Files.newInputStream(file);
  }

  /** Reads UTF-8, or UTF-16 after its byte-order mark. What is neither becomes U+FFFD. */
  static Reader open(Path file, int maxMebibytes) throws IOException {
    InputStream bytes = new BufferedInputStream(openBytes(file, maxMebibytes));
    bytes.mark(2);
    int mark = bytes.read() << 8 | bytes.read();
    bytes.reset();
    return new InputStreamReader(bytes, mark == 0xfffe || mark == 0xfeff ? UTF_16 : UTF_8);
  }
}
