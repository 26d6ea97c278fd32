package dev.gallop.ui;

import com.fasterxml.jackson.annotation.JsonIgnore;
import java.util.List;
import java.util.Objects;
import java.util.function.Function;
import org.apache.spark.util.kvstore.KVIndex;
import org.jspecify.annotations.Nullable;

/**
 * One SQL execution with joins. The names here and in every record below are a stored format: see
 * {@link QueryEvent}.
 *
 * @param startTime in milliseconds since the epoch
 * @param durationMs null until the query ends
 */
public record QueryReport(
    long executionId,
    String description,
    Status status,
    long startTime,
    @Nullable Long durationMs,
    List<JoinReport> joins) {
  /** How far the query has come. */
  public enum Status {
    RUNNING,
    COMPLETED,
    FAILED
  }

  /** The key in Spark's status store. */
  @KVIndex
  @JsonIgnore
  public long key() {
    return executionId;
  }

  /** Sums a figure over the joins that have it. */
  long total(Function<JoinReport, @Nullable Number> figure) {
    return joins.stream().map(figure).filter(Objects::nonNull).mapToLong(Number::longValue).sum();
  }

  /** Sums a figure over the sides that have it. */
  long totalOfSides(Function<SideReport, @Nullable Long> figure) {
    return joins.stream()
        .flatMap(join -> join.sides().stream())
        .map(figure)
        .filter(Objects::nonNull)
        .mapToLong(Long::longValue)
        .sum();
  }
}
