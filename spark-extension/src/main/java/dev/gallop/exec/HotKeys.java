package dev.gallop.exec;

import java.util.ArrayList;
import java.util.List;
import java.util.stream.LongStream;
import org.apache.spark.sql.catalyst.plans.JoinType;

/**
 * Splits the tasks that one key makes much longer than the others. One side of such a task is cut
 * into slices, and the other is repeated for each, so it must be a side whose rows are not
 * preserved.
 */
record HotKeys(List<Divisible.Share> left, List<Divisible.Share> right) {
  /** A unit is split if one side has this many times a fair task's rows. */
  private static final double TOLERANCE = 1.5;

  static HotKeys split(
      Divisible<?> left, Divisible<?> right, JoinType type, int cores, long minRows) {
    left.startCounting();
    right.startCounting();
    long[] leftRows = left.rowsByUnit();
    long[] rightRows = right.rowsByUnit();
    long total = LongStream.of(leftRows).sum() + LongStream.of(rightRows).sum();
    long fair = Math.max(minRows, total / Math.max(cores, left.shares().size()));

    HotKeys result = new HotKeys(new ArrayList<>(), new ArrayList<>());
    for (Divisible.Share share : left.shares()) {
      int from = share.from();
      for (int unit = from; unit < share.to(); unit++) {
        boolean isLeft = leftRows[unit] >= rightRows[unit];
        long rows = Math.max(leftRows[unit], rightRows[unit]);
        int slices =
            (int) Math.min((isLeft ? left : right).maxSlices(unit), (rows + fair - 1) / fair);
        if (rows > TOLERANCE * fair && slices > 1 && JoinTypes.canSplit(type, isLeft ? 0 : 1)) {
          if (from < unit) {
            result.addWhole(from, unit);
          }
          for (int slice = 0; slice < slices; slice++) {
            (isLeft ? result.left : result.right)
                .add(new Divisible.Share(unit, unit + 1, slice, slices));
            (isLeft ? result.right : result.left).add(Divisible.Share.whole(unit, unit + 1));
          }
          from = unit + 1;
        }
      }
      // Adaptive execution can leave a task with no unit at all.
      if (from < share.to() || from == share.from()) {
        result.addWhole(from, share.to());
      }
    }
    return result;
  }

  private void addWhole(int from, int to) {
    left.add(Divisible.Share.whole(from, to));
    right.add(Divisible.Share.whole(from, to));
  }
}
