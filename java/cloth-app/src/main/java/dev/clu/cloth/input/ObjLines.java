package dev.clu.cloth.input;

import dev.clu.cloth.failure.Failure;
import java.io.IOException;
import java.io.Reader;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;

/** Cuts the text of an OBJ file into statements, and those into words. */
final class ObjLines {
  static final int MAX_STATEMENT = 1 << 16;

  /** In these statements, a backslash or a # may be part of a name, as in "Material #25". */
  private static final Set<String> NAMING = Set.of("o", "g", "usemtl", "mtllib");

  private final String name;
  private final Reader text;
  private final char[] buffer = new char[1 << 14];
  private final StringBuilder word = new StringBuilder();
  private int position;
  private int limit;
  private int previous;
  private int linesEnded;
  private int line;

  ObjLines(String name, Reader text) {
    this.name = name;
    this.text = text;
  }

  /** Returns the line on which the latest statement starts. */
  int line() {
    return line;
  }

  Failure mistake(String problem) {
    return Failure.at(name, line, problem);
  }

  /** Returns the words of the next statement, which are none at the end of the text. */
  List<String> next() throws IOException {
    List<String> words = new ArrayList<>();
    int length = 0;
    boolean isComment = false;
    boolean continues = false;
    line = linesEnded + 1;
    for (int c = read(); c >= 0; c = read()) {
      boolean isName = !words.isEmpty() && NAMING.contains(words.get(0));
      isComment |= c == '#' && !isName;
      if (c == '\n') {
        endWord(words);
        if (isName && continues) {
          dropContinuation(words);
        }
        linesEnded++;
        if (words.isEmpty()) {
          line = linesEnded + 1;
          length = 0;
        } else if (!continues) {
          return words;
        }
        isComment = false;
        continues = false;
      } else if (!isComment) {
        if (++length > MAX_STATEMENT) {
          throw mistake(
              "the line is over " + MAX_STATEMENT + " characters long; is this an OBJ file?");
        }
        boolean isSpace = c <= ' ' || c == '\u00a0' || c == '\ufeff';
        continues = c == '\\' || (continues && isSpace);
        if (isName && isSpace && "#".contentEquals(word)) {
          isComment = true;
          word.setLength(0);
        } else if (isSpace || (c == '\\' && !isName)) {
          endWord(words);
        } else {
          word.append((char) c);
        }
      }
    }
    endWord(words);
    return words;
  }

  private static void dropContinuation(List<String> words) {
    String last = words.remove(words.size() - 1);
    if (last.length() > 1) {
      words.add(last.substring(0, last.length() - 1));
    }
  }

  private void endWord(List<String> words) {
    if (!word.isEmpty()) {
      words.add(word.toString());
      word.setLength(0);
    }
  }

  /** Returns the next character, with each system's line ending as one {@code \n}; else -1. */
  private int read() throws IOException {
    while (true) {
      if (position >= limit) {
        position = 0;
        limit = text.read(buffer);
        if (limit < 0) {
          return -1;
        }
      }
      boolean afterReturn = previous == '\r';
      previous = buffer[position++];
      if (!(afterReturn && previous == '\n')) {
        return previous == '\r' ? '\n' : previous;
      }
    }
  }
}
