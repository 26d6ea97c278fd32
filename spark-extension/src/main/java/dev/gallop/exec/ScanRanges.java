package dev.gallop.exec;

import dev.gallop.core.zone.Zones;
import java.util.List;
import java.util.stream.IntStream;

/** An ordered scan's key ranges as units, which are sliced by zone. */
record ScanRanges(GallopScanExec scan, ScanPlan plan) implements Divisible<OrderedRows> {
  @Override
  public List<Share> shares() {
    return IntStream.range(0, plan.ranges().size())
        .mapToObj(unit -> Share.whole(unit, unit + 1))
        .toList();
  }

  @Override
  public long[] rowsByUnit() {
    return plan.shares().stream().mapToLong(Zones::totalRows).toArray();
  }

  @Override
  public int maxSlices(int unit) {
    return plan.shares().get(unit).size();
  }

  @Override
  public Tasks<OrderedRows> execute(List<Share> shares) {
    return scan.executeOrdered(
        shares.stream().map(share -> plan.ranges().get(share.from())).toList(),
        shares.stream()
            .map(share -> plan.shares().get(share.from()).slice(share.slice(), share.slices()))
            .toList());
  }
}
