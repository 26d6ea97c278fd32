package dev.gallop.exec;

import java.io.Serializable;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * A part of a plan node that decides how it runs but not which rows it gives, so that Spark ignores
 * it when it looks for equal plans. Unless it is serializable it stays on the driver.
 */
public final class Incidental<T> implements Serializable {
  private static final long serialVersionUID = 1L;

  private final transient @Nullable T local;
  private final @Nullable T shipped;

  public Incidental(T value) {
    this.local = value;
    this.shipped = value instanceof Serializable ? value : null;
  }

  public T get() {
    return Objects.requireNonNull(local != null ? local : shipped);
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof Incidental<?>;
  }

  @Override
  public int hashCode() {
    return 0;
  }
}
