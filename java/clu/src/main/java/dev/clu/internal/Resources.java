package dev.clu.internal;

import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.lang.module.ModuleReader;
import java.lang.module.ResolvedModule;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** The resources of a module, if there is one, and then of a class loader. */
public record Resources(@Nullable Module module, @Nullable ClassLoader loader) {
  /** One more than the native library accepts, so that it refuses a larger resource by name. */
  private static final int READ_LIMIT = (32 << 20) + 1;

  public static Resources of(Class<?> anchor) {
    return new Resources(anchor.getModule(), anchor.getClassLoader());
  }

  /** Returns the resource at {@code path}, which has no leading slash; null if there is none. */
  public byte @Nullable [] read(String path) {
    try {
      byte[] content = readFromModule(path);
      return content != null || loader == null ? content : drain(loader.getResourceAsStream(path));
    } catch (IOException e) {
      throw new UncheckedIOException("can't read the resource " + path, e);
    }
  }

  /** Goes by the module's own reader, so that its packages needn't be opened to CLU. */
  private byte @Nullable [] readFromModule(String path) throws IOException {
    if (module == null || module.getLayer() == null) {
      return null;
    }
    Optional<ResolvedModule> found = module.getLayer().configuration().findModule(module.getName());
    if (found.isEmpty()) {
      return null;
    }
    try (ModuleReader reader = found.get().reference().open()) {
      return drain(reader.open(path).orElse(null));
    }
  }

  private static byte @Nullable [] drain(@Nullable InputStream in) throws IOException {
    try (in) {
      return in == null ? null : in.readNBytes(READ_LIMIT);
    }
  }
}
