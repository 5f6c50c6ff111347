package dev.clu;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatIndexOutOfBoundsException;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.FloatBuffer;
import java.nio.IntBuffer;
import java.util.List;
import org.junit.jupiter.api.Test;

/** Pixels that move to and from NIO buffers, other images and the device's buffers. */
class ImageCommandsTest extends OnDevice {
  private static final CLImageFormat PACKED = CLImageFormat.RGBA8;
  private static final CLImageFormat FLOATS =
      new CLImageFormat(CLImageFormat.Channels.RGBA, CLImageFormat.Encoding.FLOAT);
  private static final CLRect WHOLE = CLRect.of(3, 2);
  private static final CLRect COLUMN = CLRect.of(1, 2);

  private CLImage counting() {
    CLImage image = clu.createImage2D(PACKED, 3, 2);
    image.write(new int[] {1, 2, 3, 4, 5, 6});
    return image;
  }

  private static IntBuffer direct(ByteOrder order) {
    return ByteBuffer.allocateDirect(12).order(order).asIntBuffer();
  }

  @Test
  void everyKindOfNioBufferMovesItsRemainingElements() {
    for (IntBuffer nio :
        List.of(
            IntBuffer.allocate(3), direct(ByteOrder.LITTLE_ENDIAN), direct(ByteOrder.BIG_ENDIAN))) {
      CLImage image = counting();
      image.read(COLUMN.at(2, 0), nio.position(1));
      assertThat(List.of(nio.get(0), nio.get(1), nio.get(2), nio.position()))
          .containsExactly(0, 3, 6, 1);
      image.write(COLUMN, nio.asReadOnlyBuffer());
      assertThat(image.read(CLType.INT)).containsExactly(3, 2, 3, 6, 5, 6);
    }
  }

  @Test
  void queuedNioTransfersRunInTheirTurn() {
    CLImage image = counting();
    IntBuffer written = direct(ByteOrder.nativeOrder()).position(1);
    IntBuffer read = IntBuffer.allocate(6);
    CLUserEvent gate = clu.createUserEvent();
    queue.writeAsync(image, COLUMN, written, gate);
    CLEvent done = queue.readAsync(image, WHOLE, read);
    written.put(2, 9);
    gate.complete();
    done.await();
    assertThat(read.array()).containsExactly(0, 2, 3, 9, 5, 6);
  }

  @Test
  void pixelsAreCopiedBetweenImagesAndWithinOne() {
    CLImage target = clu.createImage2D(PACKED, 3, 2);
    queue.copyAsync(counting(), COLUMN.at(1, 0), target, COLUMN);
    queue.copyAsync(target, COLUMN, target, COLUMN.at(2, 0));
    assertThat(target.read(CLType.INT)).containsExactly(2, 0, 2, 5, 0, 5);
  }

  @Test
  void pixelsAreCopiedToABufferAndBack() {
    CLImage image = counting();
    CLBuffer<int[]> buffer = clu.createMem(new int[] {7, 7, 7, 7});
    queue.copyAsync(image, COLUMN.at(2, 0), buffer, 1);
    assertThat(buffer.read()).containsExactly(7, 3, 6, 7);
    queue.copyAsync(buffer, 2, image, COLUMN);
    assertThat(image.read(CLType.INT)).containsExactly(6, 2, 3, 7, 5, 6);
  }

  @Test
  void whatDoesNotFitIsRefused() {
    CLImage image = counting();
    assertThatIllegalArgumentException()
        .isThrownBy(() -> image.write(FloatBuffer.allocate(6)))
        .withMessageEndingWith("takes a byte[], not a FloatBuffer");
    assertThatIllegalArgumentException().isThrownBy(() -> image.write(IntBuffer.allocate(5)));
    assertThatIllegalArgumentException()
        .isThrownBy(() -> queue.copyAsync(image, CLRect.of(2, 2), image, CLRect.of(2, 2).at(1, 0)))
        .withMessageContaining("overlap");
    assertThatIllegalArgumentException()
        .isThrownBy(() -> queue.copyAsync(image, WHOLE, clu.createImage2D(FLOATS, 3, 2), WHOLE))
        .withMessageContaining("differ in format");
    assertThatIndexOutOfBoundsException()
        .isThrownBy(() -> queue.copyAsync(image, COLUMN, counting(), COLUMN.at(3, 0)));
    assertThatIndexOutOfBoundsException()
        .isThrownBy(() -> queue.copyAsync(image, WHOLE, clu.createMem(CLType.INT, 6), 1));
  }
}
