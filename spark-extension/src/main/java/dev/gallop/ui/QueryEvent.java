package dev.gallop.ui;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import org.apache.spark.scheduler.SparkListenerEvent;

/**
 * A {@link QueryReport} in the event log. This class's name and all names in the report are a
 * stored format: add nullable fields freely, and raise {@link #VERSION} for any other change.
 *
 * @param query left as a tree, because an event that Spark cannot bind ends its whole replay
 */
public record QueryEvent(int version, JsonNode query) implements SparkListenerEvent {
  static final int VERSION = 1;
  static final ObjectMapper JSON =
      new ObjectMapper().disable(DeserializationFeature.FAIL_ON_UNKNOWN_PROPERTIES);

  static QueryEvent of(QueryReport report) {
    return new QueryEvent(VERSION, JSON.valueToTree(report));
  }

  QueryReport report() {
    if (version != VERSION) {
      throw new IllegalArgumentException(
          "Gallop's event has version " + version + ", but this jar reads version " + VERSION);
    }
    try {
      return JSON.treeToValue(query, QueryReport.class);
    } catch (JsonProcessingException e) {
      throw new IllegalArgumentException("Gallop's event is damaged", e);
    }
  }
}
