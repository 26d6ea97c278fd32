package dev.gallop.core.cursor;

import dev.gallop.core.key.Key;
import dev.gallop.core.memory.Reservation;
import dev.gallop.core.memory.Workspace;
import dev.gallop.core.store.RowStore;
import dev.gallop.core.vector.Layout;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.Iterator;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * A lazy k-way merge. A run opens when the merge reaches its lower bound, and never if a seek has
 * passed its upper bound. When the open runs outgrow the task's memory they are merged to disk, so
 * over runs that all overlap this is an external merge sort. Equal keys come in the order of their
 * runs' ranks, until it spills.
 */
public final class MergingCursor implements Cursor {
  /** Each round visits every open run. */
  private static final int MAX_OPEN_RUNS = 1024;

  /** Each spilled run holds a file and a block. */
  private static final int MAX_SPILLED_RUNS = 64;

  private final Iterator<? extends Run> pending;
  private final List<Layout> layouts;
  private final Workspace workspace;
  private final Reservation reservation;
  private final RunMerger merger;
  private final List<OpenRun> open = new ArrayList<>();
  private @Nullable Run upcoming;
  private @Nullable Key floor;

  /**
   * Merges runs that come in the order of their lower bounds, and of their ranks where those tie.
   */
  public MergingCursor(Iterator<? extends Run> runs, List<Layout> layouts, Workspace workspace) {
    this.pending = runs;
    this.layouts = layouts;
    this.workspace = workspace;
    this.reservation = new Reservation(workspace);
    this.merger = new RunMerger(layouts);
  }

  /** Merges cursors that mind their own memory. */
  public static Cursor of(List<Cursor> cursors, List<Layout> layouts, Workspace workspace) {
    return new MergingCursor(
        IntStream.range(0, cursors.size())
            .mapToObj(i -> new CursorRun(cursors.get(i), i))
            .iterator(),
        layouts,
        workspace);
  }

  @Override
  public @Nullable Batch next() {
    open.removeIf(run -> !run.advance(floor));
    while (true) {
      openReachedRuns();
      if (open.isEmpty()) {
        return null;
      }
      merger.plan(open);
      if (!spillIfFull()) {
        return merger.take();
      }
    }
  }

  @Override
  public void seek(Key key) {
    if (floor == null || floor.isBefore(key)) {
      floor = key.copy();
    }
  }

  @Override
  public void close() {
    open.forEach(run -> run.run.close());
    open.clear();
    reservation.close();
  }

  /** Opens every run that may hold a key below the fence of the next round. */
  private void openReachedRuns() {
    while (upcoming != null || pending.hasNext()) {
      Run run = upcoming != null ? upcoming : pending.next();
      upcoming = run;
      Key lowerBound = run.lowerBound();
      for (OpenRun other : open) {
        if (lowerBound != null
            && !RunMerger.precedes(lowerBound, run, other.batch().lastKey(), other.run)) {
          return;
        }
      }
      upcoming = null;
      workspace.checkCancelled();
      if (start(run)) {
        spillIfFull();
      }
    }
  }

  private boolean start(Run run) {
    OpenRun opened = new OpenRun(run);
    // It is listed first so that a failure to read it still closes it.
    open.add(opened);
    if (opened.advance(floor)) {
      return true;
    }
    open.remove(open.size() - 1);
    return false;
  }

  /** Returns whether it changed the open runs. */
  private boolean spillIfFull() {
    long footprint = 0;
    int inMemory = 0;
    for (OpenRun run : open) {
      if (!(run.run instanceof SpilledRun)) {
        footprint += run.footprint();
        inMemory++;
      }
    }
    boolean fits = reservation.tryCover(footprint) && inMemory <= MAX_OPEN_RUNS;
    if (fits || inMemory < 2) {
      return false;
    }
    List<OpenRun> victims = new ArrayList<>(open);
    victims.removeIf(run -> run.run instanceof SpilledRun);
    victims.sort((a, b) -> a.firstKey().compare(b.firstKey()));
    List<OpenRun> group = new ArrayList<>();
    long groupBytes = 0;
    for (OpenRun run : victims) {
      // Spilling reads the payload of a whole group at once.
      groupBytes += run.run.fullBytes();
      if (!group.isEmpty()
          && groupBytes > reservation.held()
          && !reservation.tryCover(groupBytes)) {
        mergeToDisk(group);
        groupBytes = run.run.fullBytes();
      }
      group.add(run);
    }
    mergeToDisk(group);
    while (open.size() > MAX_SPILLED_RUNS) {
      open.sort(Comparator.comparingInt(run -> ((SpilledRun) run.run).blocksLeft()));
      mergeToDisk(new ArrayList<>(open.subList(0, MAX_SPILLED_RUNS / 2)));
    }
    return true;
  }

  /** Replaces some open runs by one on disk, and empties the list. */
  private void mergeToDisk(List<OpenRun> runs) {
    RowStore store = RowStore.onDisk(layouts, workspace);
    List<OpenRun> merged = List.copyOf(runs);
    try {
      while (!runs.isEmpty()) {
        merger.plan(runs);
        Batch batch = merger.take();
        store.append(batch.keys(), batch.columns(), batch.from(), batch.to());
        runs.removeIf(run -> !run.advance(floor));
      }
    } catch (RuntimeException e) {
      store.close();
      throw e;
    }
    open.removeAll(merged);
    start(new SpilledRun(store));
  }
}
