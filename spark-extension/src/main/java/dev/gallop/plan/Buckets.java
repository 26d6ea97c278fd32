package dev.gallop.plan;

import dev.gallop.core.zone.Zones;
import dev.gallop.datasource.file.ParquetTable;
import dev.gallop.datasource.scan.ZonedTable;
import dev.gallop.datasource.sql.Expressions;
import dev.gallop.datasource.sql.Scala;
import dev.gallop.datasource.sql.SparkVersion;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.apache.spark.sql.catalyst.catalog.BucketSpec;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.BoundReference;
import org.apache.spark.sql.catalyst.expressions.EqualTo;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.In;
import org.apache.spark.sql.catalyst.expressions.InSet;
import org.apache.spark.sql.catalyst.expressions.Literal;
import org.apache.spark.sql.catalyst.plans.physical.HashPartitioning;
import org.apache.spark.sql.catalyst.plans.physical.Partitioning;
import org.apache.spark.sql.execution.datasources.BucketingUtils;
import org.apache.spark.sql.internal.SQLConf;
import org.jspecify.annotations.Nullable;

/**
 * Spark's buckets, as some tables share them. Hive's tables hash differently, but Spark gives those
 * no buckets once it reads them as Parquet.
 *
 * @param keys which of the join's keys are hashed, in the order that they are hashed in
 * @param count the least of the tables' counts, which divides the others
 */
public record Buckets(List<Integer> keys, int count) {
  /** Null unless the table is bucketed by some of these keys, which are bound to its columns. */
  public static @Nullable Buckets of(ScanInput input, List<Expression> boundKeys, SQLConf conf) {
    BucketSpec spec = input.relation().buckets();
    if (spec == null || !conf.bucketingEnabled()) {
      return null;
    }
    // Spark groups floats by the normal forms of NaN and zero, which is another expression to it.
    List<Integer> hashed = new ArrayList<>();
    for (String name : Scala.<String>list(spec.bucketColumnNames())) {
      hashed.add(
          IntStream.range(0, boundKeys.size())
              .filter(key ->
                  boundKeys.get(key) instanceof BoundReference column
                      && !Expressions.isFloating(column.dataType())
                      && input.attributes().get(column.ordinal()).name().equals(name))
              .findFirst()
              .orElse(-1));
    }
    return hashed.contains(-1) ? null : new Buckets(hashed, spec.numBuckets());
  }

  /** Null unless rows with equal keys are in buckets that pair up. */
  public static @Nullable Buckets shared(List<@Nullable Buckets> tables) {
    if (tables.stream().anyMatch(Objects::isNull)) {
      return null;
    }
    Buckets least =
        tables.stream()
            .map(Objects::requireNonNull)
            .min(Comparator.comparingInt(Buckets::count))
            .orElseThrow();
    return tables.stream()
            .map(Objects::requireNonNull)
            .allMatch(table -> table.keys.equals(least.keys) && table.count % least.count == 0)
        ? least
        : null;
  }

  /** Takes all of the join's keys, in their original order. */
  Partitioning partitioning(List<Expression> joinKeys) {
    return new HashPartitioning(Scala.seq(keys.stream().map(joinKeys::get).toList()), count);
  }

  /** The zones of each bucket. */
  List<Zones> divide(ZonedTable table, Zones zones) {
    IdentityHashMap<ParquetTable.ListedFile, Integer> known = new IdentityHashMap<>();
    return zones.groupBy(
        id -> known.computeIfAbsent(table.fileOf(id).listed(), Buckets::bucketOf) % count, count);
  }

  /** The files of the buckets that a table's filters leave in question. */
  @SuppressWarnings("ReferenceEquality")
  static List<ParquetTable.ListedFile> prune(
      List<ParquetTable.ListedFile> files, ScanInput input, SQLConf conf) {
    BucketSpec spec = input.relation().buckets();
    if (spec == null || !conf.bucketingEnabled() || spec.bucketColumnNames().size() != 1) {
      return files;
    }
    List<ParquetTable.ListedFile> kept = new ArrayList<>(files);
    for (Expression filter : input.dataFilters()) {
      List<@Nullable Object> values = valuesAllowedBy(filter);
      if (values != null
          && filter.children().head() instanceof Attribute column
          && !Expressions.isFloating(column.dataType())
          && SparkVersion.withoutCollation(column) == column
          && column.name().equals(spec.bucketColumnNames().head())) {
        Set<Integer> wanted =
            values.stream()
                .map(value -> BucketingUtils.getBucketIdFromValue(column, spec.numBuckets(), value))
                .collect(Collectors.toSet());
        kept.removeIf(file -> !wanted.contains(bucketOf(file)));
      }
    }
    return kept;
  }

  /** The values that a filter allows its first operand, if it lists them. */
  private static @Nullable List<@Nullable Object> valuesAllowedBy(Expression filter) {
    if (filter instanceof InSet in) {
      return Scala.<@Nullable Object>list(in.hset());
    }
    if (!(filter instanceof In || filter instanceof EqualTo)) {
      return null;
    }
    List<Expression> others =
        Scala.<Expression>list(filter.children()).subList(1, filter.children().size());
    return others.stream().allMatch(Literal.class::isInstance)
        ? others.stream().<@Nullable Object>map(other -> ((Literal) other).value()).toList()
        : null;
  }

  private static int bucketOf(ParquetTable.ListedFile listed) {
    Object id = Scala.orNull(BucketingUtils.getBucketId(listed.file().path().getName()));
    if (id == null) {
      throw new IllegalStateException(listed.file().path() + " belongs to no bucket");
    }
    return (Integer) id;
  }
}
