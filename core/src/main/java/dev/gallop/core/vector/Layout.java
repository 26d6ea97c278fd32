package dev.gallop.core.vector;

import java.util.List;

/** How values are stored. Floating-point values are kept as their raw bits. */
public enum Layout {
  INT,
  LONG,
  BYTES;

  public Vector newVector() {
    return switch (this) {
      case INT -> new IntVector();
      case LONG -> new LongVector();
      case BYTES -> new BytesVector();
    };
  }

  public static Vector[] newVectors(List<Layout> layouts) {
    return layouts.stream().map(Layout::newVector).toArray(Vector[]::new);
  }
}
