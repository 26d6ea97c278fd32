package dev.gallop.exec;

import dev.gallop.datasource.sql.Scala;
import java.io.Serializable;
import java.util.Iterator;
import org.apache.commons.collections4.IteratorUtils;
import org.apache.spark.HashPartitioner;
import org.apache.spark.ShuffleDependency;
import org.apache.spark.rdd.RDD;
import org.apache.spark.rdd.ShuffledRDD;
import org.apache.spark.util.Utils;
import scala.Product2;
import scala.Tuple2;
import scala.math.Ordering;

/** A shuffle of a few objects from one stage's tasks to the next's, which the driver never sees. */
public final class Mail<U extends Serializable> {
  /** Goes to task {@code number % recipients}, which gets its letters in order of number. */
  public record Letter<U>(int number, U content) {}

  private final ShuffledRDD<Object, byte[], byte[]> shuffle;

  /** Letters travel as bytes, because the user's serializer may not know their classes. */
  public <T> Mail(Tasks<T> senders, int recipients, Tasks.Step<T, Iterator<Letter<U>>> write) {
    RDD<Product2<Object, byte[]>> letters =
        senders.flatten((sender, task) ->
            IteratorUtils.transformedIterator(
                write.run(sender, task),
                letter -> new Tuple2<>(letter.number, Utils.serialize(letter.content))));
    this.shuffle =
        new ShuffledRDD<>(
                letters,
                new HashPartitioner(recipients),
                Scala.classTag(Object.class),
                Scala.classTag(byte[].class),
                Scala.classTag(byte[].class))
            .setKeyOrdering(Ordering.Int$.MODULE$);
  }

  /** Runs the senders now, rather than when the letters are first needed. */
  public void send() {
    ShuffleDependency<?, ?, ?> senders = (ShuffleDependency<?, ?, ?>) shuffle.dependencies().head();
    BlockShuffle.await(shuffle.context().submitMapStage(senders));
  }

  public Tasks<Iterator<U>> receive() {
    return Tasks.over(
        shuffle,
        (letters, task) ->
            IteratorUtils.transformedIterator(
                letters, letter -> Utils.<U>deserialize(letter._2(), Mail.class.getClassLoader())));
  }
}
