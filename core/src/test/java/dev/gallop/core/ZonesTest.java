package dev.gallop.core;

import static org.assertj.core.api.Assertions.assertThat;

import dev.gallop.core.key.Key;
import dev.gallop.core.key.KeyRange;
import dev.gallop.core.vector.IntVector;
import dev.gallop.core.zone.Splitters;
import dev.gallop.core.zone.Zones;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import net.jqwik.api.Example;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;

/** Dividing zones among tasks. */
final class ZonesTest {
  @Property(tries = 200, seed = "1")
  void everyKeyOfAZoneReachesExactlyOneTask(@ForAll long seed) {
    Random random = new Random(seed);
    long[] lows = random.longs(random.nextInt(30), 0, 100).toArray();
    long[] highs = Arrays.stream(lows).map(low -> low + random.nextInt(15)).toArray();
    Zones zones = zones(lows, highs);
    List<KeyRange> ranges = Splitters.cut(List.of(zones), 1 + random.nextInt(9));
    List<Zones> shares = zones.divide(ranges);

    assertThat(zones.rowsRead(ranges)).isEqualTo(shares.stream().mapToLong(Zones::totalRows).sum());
    for (int id = 0; id < lows.length; id++) {
      for (long value = lows[id]; value <= highs[id]; value++) {
        Key key = ListRun.keys(new long[] {value}, false).get(0);
        int[] owners =
            IntStream.range(0, ranges.size())
                .filter(task ->
                    ranges.get(task).firstRow(key.keys()) < ranges.get(task).endRow(key.keys()))
                .toArray();
        assertThat(owners).hasSize(1);
        assertThat(ids(shares.get(owners[0]))).contains(id);
      }
    }
  }

  @Example
  void balancesDisjointZones() {
    long[] lows = LongStream.range(0, 1000).map(zone -> zone * zone * 10).toArray();
    Zones zones = zones(lows, Arrays.stream(lows).map(low -> low + 9).toArray());
    assertThat(zones.overlap()).isEqualTo(1);
    assertThat(zones.divide(Splitters.cut(List.of(zones), 4)))
        .extracting(Zones::size)
        .containsExactly(250, 250, 250, 250);
  }

  @Example
  void keepsOnlyZonesThatMeetTheOtherSide() {
    Zones some = zones(new long[] {0, 10, 20, 30, 50}, new long[] {9, 19, 29, 39, 59});
    assertThat(ids(some.meeting(zones(new long[] {19, 12, 31}, new long[] {20, 13, 32}))))
        .containsExactly(1, 2, 3);
  }

  private static List<Integer> ids(Zones zones) {
    return IntStream.range(0, zones.size()).mapToObj(zones::id).toList();
  }

  private static Zones zones(long[] lows, long[] highs) {
    IntVector rows = new IntVector();
    Arrays.fill(rows.extend(lows.length), 100);
    return Zones.of(ListRun.keys(lows, false), ListRun.keys(highs, false), rows);
  }
}
