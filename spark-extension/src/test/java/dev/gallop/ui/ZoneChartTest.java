package dev.gallop.ui;

import static org.assertj.core.api.Assertions.assertThat;

import dev.gallop.core.key.KeyEncoder;
import dev.gallop.core.key.KeyPart;
import dev.gallop.core.key.KeyRange;
import dev.gallop.core.key.Keys;
import dev.gallop.core.vector.IntVector;
import dev.gallop.core.vector.LongVector;
import dev.gallop.core.vector.Vector;
import dev.gallop.core.zone.Splitters;
import dev.gallop.core.zone.Zones;
import java.util.List;
import java.util.function.IntToLongFunction;
import org.junit.jupiter.api.Test;

final class ZoneChartTest {
  @Test
  void drawsOrderAsADiagonalAndMarksWhatCannotMatch() {
    ZoneChart chart =
        chart(zones(4, zone -> 10L * zone, 9), zones(2, zone -> 20 - 10L * zone, 9), 2);
    assertThat(chart.left().lanes()).containsExactly("-", " #", "  #", "   -");
    assertThat(chart.right().lanes()).containsExactly("  #", " #");
    assertThat(chart.left().dropped()).isEqualTo(2);
    assertThat(chart.splitters()).containsExactly(2);
    assertThat(chart.labels()).isEmpty();
  }

  @Test
  void drawsOverlapAsBarsAboveEachOther() {
    ZoneChart chart = chart(zones(3, zone -> 10L * zone, 25), zones(1, zone -> 0, 25), 1);
    assertThat(chart.left().lanes()).containsExactly("###", " ###", "  ##");
    assertThat(chart.right().lanes()).containsExactly("###");
  }

  @Test
  void drawsASideWithNoZones() {
    ZoneChart chart = chart(zones(2, zone -> 10L * zone, 9), zones(0, zone -> 0, 0), 1);
    assertThat(chart.left().lanes()).containsExactly("-", " -");
    assertThat(chart.right().lanes()).isEmpty();
  }

  @Test
  void staysSmallAtAMillionZones() throws Exception {
    Zones scattered = zones(1_000_000, zone -> zone * 7919L % 1_000_000, 3);
    ZoneChart chart = chart(scattered, zones(1000, zone -> 1000L * zone, 999), 2000);
    assertThat(chart.left().zones()).isEqualTo(1_000_000);
    assertThat(QueryEvent.JSON.writeValueAsString(chart).length()).isLessThan(9000);
  }

  private static ZoneChart chart(Zones left, Zones right, int tasks) {
    Zones leftRead = left.meeting(right);
    Zones rightRead = right.meeting(left);
    List<KeyRange> ranges = Splitters.cut(List.of(leftRead, rightRead), tasks);
    return ZoneChart.of(
        new ZoneChart.Source(left, leftRead.divide(ranges), null),
        new ZoneChart.Source(right, rightRead.divide(ranges), null),
        ranges);
  }

  private static Zones zones(int count, IntToLongFunction low, long width) {
    IntVector rows = new IntVector();
    for (int zone = 0; zone < count; zone++) {
      rows.add(100);
    }
    return Zones.of(keys(count, low), keys(count, zone -> low.applyAsLong(zone) + width), rows);
  }

  private static Keys keys(int count, IntToLongFunction key) {
    LongVector values = new LongVector();
    for (int zone = 0; zone < count; zone++) {
      values.add(key.applyAsLong(zone));
    }
    Keys keys = new Keys();
    new KeyEncoder(List.of(KeyPart.Kind.LONG.anyValue().withoutNulls()))
        .encode(new Vector[] {values}, List.of(KeyEncoder.NullAs.FIRST_NULL), keys);
    return keys;
  }
}
