package dev.clu.cloth.window;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import dev.clu.cloth.draw.Camera;
import dev.clu.cloth.draw.Picture;
import dev.clu.cloth.scene.Vec3;
import java.awt.event.MouseEvent;
import java.awt.image.BufferedImage;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** Gives the view mouse events and pictures. It needs Swing, but no display. */
@Tag("desktop")
class ClothViewTest {
  private final Controls controls = new Controls(new Camera(Vec3.ZERO, 0, 0.5, 2), 2, 1);
  private final ClothView view = new ClothView(controls);

  private void mouse(int id, int x, int y) {
    view.dispatchEvent(new MouseEvent(view, id, 0, 0, x, y, 0, 0, 1, false, MouseEvent.BUTTON1));
  }

  @Test
  void draggingTurnsTheSceneWithTheMouse() {
    mouse(MouseEvent.MOUSE_PRESSED, 100, 100);
    mouse(MouseEvent.MOUSE_DRAGGED, 150, 125);
    assertThat(controls.wishes().camera().yaw()).isCloseTo(-0.4, within(1e-9));
    assertThat(controls.wishes().camera().pitch()).isCloseTo(0.7, within(1e-9));
  }

  @Test
  void theCameraStopsShortOfGoingUnderTheFloor() {
    mouse(MouseEvent.MOUSE_PRESSED, 0, 900);
    mouse(MouseEvent.MOUSE_DRAGGED, 0, 0);
    assertThat(controls.wishes().camera().pitch()).isZero();
  }

  @Test
  void itPaintsThePictureThatItWasGiven() {
    view.setSize(2, 1);
    view.display(new Picture(2, 1, new int[] {0xff102030, 0xffa0b0c0}));
    BufferedImage screen = new BufferedImage(2, 1, BufferedImage.TYPE_INT_RGB);
    view.paintComponent(screen.getGraphics());
    assertThat(screen.getRGB(0, 0, 2, 1, null, 0, 2)).containsExactly(0xff102030, 0xffa0b0c0);
  }
}
