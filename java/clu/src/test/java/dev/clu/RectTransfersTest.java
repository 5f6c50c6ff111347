package dev.clu;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatIndexOutOfBoundsException;

import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** Rectangles and boxes that move between a buffer and an array. */
class RectTransfersTest extends OnDevice {
  record Cell(int value) {}

  private CLBuffer<int[]> counting(int length) {
    return clu.createMem(IntStream.range(0, length).toArray());
  }

  @Test
  void aBoxIsReadBetweenRowsOfOtherLengths() {
    int[] array = new int[13];
    CLRect box = CLRect.of(2, 2, 2);
    counting(1000).read(box.at(3, 4, 5).in(10, 10), array, box.at(1, 0).in(3));
    assertThat(array).containsExactly(0, 543, 544, 0, 553, 554, 0, 643, 644, 0, 653, 654, 0);
  }

  @Test
  void aWriteToASliceChangesOnlyItsRectangle() {
    int start = clu.getDevice().getSliceAlignment() / Integer.BYTES;
    CLBuffer<int[]> whole = clu.createMem(CLType.INT, start + 9);
    CLRect square = CLRect.of(2, 2);
    whole.slice(start, 9).write(square.at(1, 1).in(3), new int[] {1, 2, 9, 3, 4}, square.in(3));
    assertThat(whole.read()).endsWith(0, 0, 0, 0, 0, 1, 2, 0, 3, 4).containsOnlyOnce(1, 2, 3, 4);
  }

  @Test
  void queuedTransfersTouchTheirArraysInTheirTurn() {
    CLBuffer<int[]> buffer = counting(6);
    int[] written = new int[2];
    int[] read = new int[4];
    CLRect column = CLRect.of(1, 2);
    CLUserEvent gate = clu.createUserEvent();
    queue.writeAsync(buffer, column.at(1, 0).in(3), written, column, gate);
    CLEvent done = queue.readAsync(buffer, CLRect.of(2, 2).in(3), read, CLRect.of(2, 2));
    written[1] = 7;
    gate.complete();
    done.await();
    assertThat(read).containsExactly(0, 0, 3, 7);
  }

  @Test
  void whatDoesNotFitIsRefusedAndAnEmptyBoxDoesNothing() {
    CLBuffer<int[]> buffer = counting(4);
    CLRect square = CLRect.of(2, 2);
    assertThatIndexOutOfBoundsException()
        .isThrownBy(() -> buffer.read(square, new int[3], square))
        .withMessage("the box ends at byte 16, but the array has 12");
    assertThatIndexOutOfBoundsException()
        .isThrownBy(() -> queue.writeAsync(buffer, square.in(3), new int[4], square));
    assertThatIllegalArgumentException()
        .isThrownBy(() -> buffer.read(square, new int[4], CLRect.of(4, 1)))
        .withMessageEndingWith("differ in size");
    assertThatIllegalArgumentException()
        .isThrownBy(
            () -> clu.createMem(CLType.of(Cell.class), 4).read(square, new Cell[4], square));
    buffer.write(CLRect.of(0, 2), new int[0], CLRect.of(0, 2));
    assertThat(buffer.read()).containsExactly(0, 1, 2, 3);
  }
}
