package dev.gallop.datasource.file;

import dev.gallop.datasource.sql.Scala;
import java.io.Serializable;
import java.lang.ref.WeakReference;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import org.apache.hadoop.conf.Configuration;
import org.apache.spark.SparkContext;
import org.apache.spark.broadcast.Broadcast;
import org.apache.spark.util.SerializableConfiguration;
import org.jspecify.annotations.Nullable;

/**
 * A Hadoop configuration for the driver and, once shared, for tasks. A broadcast of one takes
 * longer than a small join, so the last is used again for as long as the settings stay the same.
 */
final class SharedConfiguration implements Serializable {
  private static final long serialVersionUID = 1L;

  private record Last(
      WeakReference<SparkContext> context,
      Map<String, String> settings,
      Broadcast<SerializableConfiguration> broadcast) {}

  private static volatile @Nullable Last last;

  private final transient @Nullable Configuration local;
  private @Nullable Broadcast<SerializableConfiguration> broadcast;

  SharedConfiguration(Configuration local) {
    this.local = local;
  }

  Configuration get() {
    return local != null ? local : Objects.requireNonNull(broadcast).value().value();
  }

  @SuppressWarnings("ReferenceEquality")
  void share(SparkContext context) {
    if (broadcast != null) {
      return;
    }
    Map<String, String> settings = new HashMap<>();
    get().forEach(entry -> settings.put(entry.getKey(), entry.getValue()));
    Last known = last;
    if (known == null || known.context.get() != context || !known.settings.equals(settings)) {
      SerializableConfiguration value = new SerializableConfiguration(get());
      known =
          new Last(
              new WeakReference<>(context),
              settings,
              context.broadcast(value, Scala.classTag(SerializableConfiguration.class)));
      last = known;
    }
    broadcast = known.broadcast;
  }
}
