package dev.gallop.range;

import dev.gallop.GallopSettings;
import dev.gallop.core.range.Operands;
import dev.gallop.core.range.Reach;
import dev.gallop.core.range.Slabs;
import dev.gallop.core.shuffle.Router;
import dev.gallop.core.vector.Columns;
import dev.gallop.core.vector.IntVector;
import dev.gallop.core.vector.RowSource;
import dev.gallop.core.vector.Rows;
import dev.gallop.core.vector.Selection;
import dev.gallop.exec.BlockShuffle;
import dev.gallop.exec.GallopRoutedExchangeExec;
import dev.gallop.exec.GallopScanExec;
import dev.gallop.exec.Sample;
import dev.gallop.exec.TaskRows;
import dev.gallop.exec.Tasks;
import java.util.Arrays;
import java.util.List;
import org.apache.spark.sql.catalyst.expressions.BoundReference;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.util.AccumulatorV2;
import org.jspecify.annotations.Nullable;

/**
 * Shuffles both sides of a join into {@link Slabs}. A sample cuts the probes, their shuffle
 * measures how far each slab truly reaches, and only then is the build side routed.
 */
record RangeShuffle(RangeJob job, GallopRoutedExchangeExec probes, GallopRoutedExchangeExec build) {
  private static final int SAMPLE_ROWS = 16 << 10;
  private static final int SAMPLE_ROWS_PER_TASK = 128;

  /** A slab of this many batches sorts within the processor's cache, and needs little memory. */
  private static final int SLAB_BATCHES = 48;

  /** However many tasks that makes, none gets more probes than this. */
  private static final long MAX_SLAB_ROWS = 4 << 20;

  private static final int MAX_WAVES = 16;

  /** The tasks of the probes, and those of the build side. */
  List<Tasks<TaskRows>> run(double buildRows) {
    Tasks<TaskRows> probeRows = probes.executeRows();
    Slabs slabs = cut(probeRows, buildRows);
    ReachSum measured = new ReachSum(slabs.count());
    probes.sparkContext().register(measured);
    RangeJob shared = job;
    BlockShuffle routed =
        probes.route(probeRows, () -> probeRouter(shared, slabs, measured.value()), slabs.count());
    // This waits for the shuffle.
    routed.rowsByPartition();
    Reach reach = measured.copy().value();
    Tasks<TaskRows> buildTasks =
        build
            .route(build.executeRows(), () -> buildRouter(shared, slabs, reach), slabs.count())
            .read();
    if (probes.child() instanceof GallopScanExec) {
      return List.of(routed.read(), buildTasks);
    }
    return List.of(
        routed.read().map((rows, task) -> () -> checked(rows.open(), shared, slabs, reach)),
        buildTasks);
  }

  private Slabs cut(Tasks<TaskRows> rows, double buildRows) {
    List<DataType> types = job.probe().types();
    // The terms themselves might throw.
    OperandPlan plan = job.probe().forSample();
    int[] read = plan.columnsRead();
    List<Expression> columns =
        Arrays.stream(read)
            .<Expression>mapToObj(column -> new BoundReference(column, types.get(column), true))
            .toList();
    Sample sample =
        Sample.of(rows, columns, types, Math.max(SAMPLE_ROWS, SAMPLE_ROWS_PER_TASK * rows.count()));
    Columns sampled =
        (column, wanted, out) ->
            out.append(sample.columns().get(Arrays.binarySearch(read, column)), wanted);
    Operands operands = new OperandReader(plan).read(sampled, 0, sample.weights().size());
    return new Slabs(
        job.spec().inequalities(), operands, sample.weights(), slabCount(sample, buildRows));
  }

  /** A whole number of waves. The build side's size may be a wild guess, so it has a limit. */
  private int slabCount(Sample sample, double buildRows) {
    GallopSettings settings = GallopSettings.of(probes.conf());
    int cores = probes.sparkContext().defaultParallelism();
    double rows = Math.max((double) sample.totalRows(), buildRows);
    double waves = Math.ceil(rows / SLAB_BATCHES / settings.batchSize() / cores);
    double count =
        Math.min(waves * cores, Math.max(MAX_WAVES * cores, probes.conf().numShufflePartitions()));
    count = Math.min(count, Math.min(rows / settings.minTaskRows(), sample.weights().size() / 8.0));
    return (int) Math.max(1, Math.max(count, (double) sample.totalRows() / MAX_SLAB_ROWS));
  }

  private static Router probeRouter(RangeJob job, Slabs slabs, Reach reach) {
    OperandReader reader = new OperandReader(job.probe());
    Slabs.Router router = slabs.newRouter();
    IntVector kept = new IntVector();
    boolean keepsUnmatched = job.spec().kind().keepsUnmatchedLeft();
    return (input, rows, tasks) -> {
      int[] slabOf = router.routeProbes(reader.read(input, 0, input.size()), reach);
      Selection sent = Selection.range(0, input.size());
      if (!keepsUnmatched) {
        sent = sent.filter(row -> slabOf[row] != Slabs.NONE, kept);
      }
      int start = rows.size();
      int[] numbers = rows.extend(sent.count());
      int[] targets = tasks.extend(sent.count());
      for (int i = 0; i < sent.count(); i++) {
        numbers[start + i] = sent.get(i);
        targets[start + i] = Math.max(0, slabOf[sent.get(i)]);
      }
    };
  }

  private static Router buildRouter(RangeJob job, Slabs slabs, Reach reach) {
    OperandReader reader = new OperandReader(job.build());
    Slabs.Router router = slabs.newRouter();
    return (input, rows, tasks) ->
        router.routeBuild(
            reader.read(input, 0, input.size()),
            reach,
            (row, slab) -> {
              rows.add(row);
              tasks.add(slab);
            });
  }

  /** Spark computes a lost shuffle again, and an arbitrary plan may then give other rows. */
  private static RowSource checked(RowSource source, RangeJob job, Slabs slabs, Reach reach) {
    OperandReader reader = new OperandReader(job.probe());
    Slabs.Router router = slabs.newRouter();
    Reach seen = new Reach(slabs.count());
    return new RowSource() {
      @Override
      public @Nullable Rows next() {
        Rows rows = source.next();
        if (rows != null) {
          router.routeProbes(reader.read(rows, 0, rows.size()), seen);
          if (!reach.contains(seen)) {
            throw new IllegalStateException(
                "An input of a range join gave other rows when Spark computed it again."
                    + " Checkpoint that input, or make it deterministic");
          }
        }
        return rows;
      }

      @Override
      public void close() {
        source.close();
      }
    };
  }

  /** Collects the reach of all map tasks. */
  private static final class ReachSum extends AccumulatorV2<Reach, Reach> {
    private static final long serialVersionUID = 1L;

    private final int slabs;
    private Reach reach;

    ReachSum(int slabs) {
      this.slabs = slabs;
      this.reach = new Reach(slabs);
    }

    @Override
    public boolean isZero() {
      return reach.isEmpty();
    }

    @Override
    public ReachSum copy() {
      ReachSum copy = new ReachSum(slabs);
      copy.add(reach);
      return copy;
    }

    @Override
    public void reset() {
      reach = new Reach(slabs);
    }

    @Override
    public void add(Reach more) {
      reach.add(more);
    }

    @Override
    public void merge(AccumulatorV2<Reach, Reach> other) {
      add(other.value());
    }

    @Override
    public Reach value() {
      return reach;
    }
  }
}
