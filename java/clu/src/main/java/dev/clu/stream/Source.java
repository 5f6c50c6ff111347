package dev.clu.stream;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;

/** Puts OpenCL C together from macros, lines and the files of {@code kernels/stream}. */
final class Source {
  private final StringBuilder text = new StringBuilder();

  Source define(String name, Object value) {
    return add("#define " + name + " " + (value instanceof Boolean on ? (on ? 1 : 0) : value));
  }

  Source add(String lines) {
    text.append(lines).append('\n');
    return this;
  }

  Source include(String name) {
    try (InputStream in = requireNonNull(Source.class.getResourceAsStream(name), name)) {
      return add(new String(in.readAllBytes(), UTF_8));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** Adds {@code warp.cl}, for work-groups of exactly this size. */
  Source inGroupsOf(int size) {
    return define("GROUP", size).include("warp.cl");
  }

  /** Adds the type {@code Rank}, and {@code rank_of} for the chain's key or else its element. */
  Source ranking(FusedChain chain) {
    ElementType key = chain.key();
    String value = chain.has(Step.Kind.KEY) ? "KEY(job, element)" : "element";
    return add("typedef " + key.unsignedName() + " Rank;")
        .add("static inline Rank rank_of(Job* job, Element element) {")
        .add("  return rank_" + key.name() + "(" + value + ");\n}");
  }

  @Override
  public String toString() {
    return text.toString();
  }
}
