package dev.clu.acceptance;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** The README and the pages of the manual. */
final class Manual {
  private Manual() {}

  static List<Path> pages() throws IOException {
    try (Stream<Path> files = Files.list(Project.ROOT.resolve("docs"))) {
      return Stream.concat(
              Stream.of(page("README.md")),
              files.filter(file -> file.toString().endsWith(".md")).sorted())
          .toList();
    }
  }

  static Path page(String path) {
    return Project.ROOT.resolve(path);
  }

  /** Returns a page's blocks of code in one language. */
  static List<String> code(Path page, String language) throws IOException {
    return matches("(?ms)^```" + language + "\n(.*?)^```", Files.readString(page));
  }

  /** Returns the block of the page on installing that has {@code word}, for this checkout. */
  static String installing(String language, String word) throws IOException {
    return code(page("docs/installing.md"), language).stream()
        .filter(block -> block.contains(word))
        .findFirst()
        .orElseThrow()
        .replace("/path/to/clu", Project.ROOT.toString());
  }

  /** Returns the first group of each match. */
  static List<String> matches(String regex, String text) {
    return Pattern.compile(regex).matcher(text).results().map(match -> match.group(1)).toList();
  }
}
