package dev.gallop.core.range;

import dev.gallop.core.join.JoinedRows;
import dev.gallop.core.memory.Workspace;
import dev.gallop.core.vector.RowSource;
import dev.gallop.core.vector.Rows;
import dev.gallop.core.vector.Selection;
import java.util.BitSet;
import org.jspecify.annotations.Nullable;

/**
 * A band join as a sliding window. The build side is points on a line, in ascending order. The
 * first inequality is their upper limit, and the probes come in the order of the second, their
 * lower one. There are no keys, open ends or unknown build rows, and the join is not full.
 *
 * <p>Should the window outgrow the task's memory, an {@link IndexJoin} does the rest of the work.
 */
public final class BandJoin implements RowSource {
  private final RangeSpec spec;
  private final IndexJoin.Input probe;
  private final IndexJoin.Input build;
  private final Conditions conditions;
  private final Workspace workspace;
  private final Operands.Reader reader;
  private final Plane plane;
  private final Window window;
  private final SliceJoin slice;
  private final Search search;
  private final Points points = new Points();
  private final BitSet noMarks = new BitSet();

  private @Nullable Rows rows;
  private int to;
  private @Nullable IndexJoin rest;

  public BandJoin(
      RangeSpec spec,
      IndexJoin.Input probe,
      IndexJoin.Input build,
      Conditions conditions,
      Workspace workspace) {
    assert spec.keys().isEmpty() && !spec.kind().keepsUnmatchedRight();
    this.spec = spec;
    this.probe = probe;
    this.build = build;
    this.conditions = conditions;
    this.workspace = workspace;
    this.reader = probe.side().readers().get();
    this.plane = new Plane(spec.inequalities());
    this.window = new Window(build, plane, workspace);
    this.slice = new SliceJoin(spec.kind(), probe.side().layouts().size(), conditions, workspace);

    this.search = window.newSearch(slice.capacity());
  }

  @Override
  public @Nullable Rows next() {
    while (rest == null) {
      JoinedRows joined = slice.next();
      if (joined != null) {
        return joined;
      }
      if (window.isSpent() && !spec.kind().keepsUnmatchedLeft()) {
        return null;
      }
      if (rows == null || to == rows.size()) {
        rows = probe.source().next();
        to = 0;
        if (rows == null) {
          return null;
        }
      }
      startSlice(rows);
    }
    return rest.next();
  }

  @Override
  public void close() {
    try (RowSource probeSource = probe.source();
        RowSource buildSource = build.source();
        IndexJoin fallback = rest) {
      window.close();
    }
  }

  private void startSlice(Rows probes) {
    int from = to;
    to = Math.min(probes.size(), from + slice.capacity());
    plane.plotProbes(reader.read(probes, from, to), from, null, points);
    points.dropMissing();
    long high = Long.MIN_VALUE;
    for (int point = 0; point < points.count; point++) {
      high = Math.max(high, points.x[point]);
    }
    if (points.count > 0 && !window.cover(~points.y[0], high)) {
      Rows unjoined = Rows.of(probes, Selection.range(from, probes.size() - from));
      rest =
          new IndexJoin(
              spec, after(unjoined, probe), after(window.drain(), build), conditions, workspace);
      return;
    }
    search.start(points);
    slice.setBuild(window.columns(), noMarks);
    slice.start(probes, from, to, search, points.inexact);
  }

  /** Some rows, and then what is left of an input. */
  private static IndexJoin.Input after(@Nullable Rows first, IndexJoin.Input input) {
    RowSource source =
        new RowSource() {
          private @Nullable Rows pending = first;

          @Override
          public @Nullable Rows next() {
            Rows rows = pending;
            pending = null;
            return rows != null ? rows : input.source().next();
          }

          @Override
          public void close() {
            input.source().close();
          }
        };
    return new IndexJoin.Input(source, input.side(), 0);
  }
}
