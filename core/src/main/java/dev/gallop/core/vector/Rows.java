package dev.gallop.core.vector;

/** Some rows, numbered from zero, whose columns are gathered on demand. */
public interface Rows extends Columns {
  int size();

  static Rows of(Columns columns, int size) {
    return new Rows() {
      @Override
      public int size() {
        return size;
      }

      @Override
      public void gather(int column, Selection rows, Vector out) {
        columns.gather(column, rows, out);
      }
    };
  }

  /** Some rows of some columns, in the order of the selection. */
  static Rows of(Columns columns, Selection selection) {
    IntVector selected = new IntVector();
    return of(
        (column, rows, out) -> columns.gather(column, selection.select(rows, selected), out),
        selection.count());
  }
}
