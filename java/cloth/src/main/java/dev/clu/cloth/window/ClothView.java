package dev.clu.cloth.window;

import dev.clu.cloth.draw.Picture;
import java.awt.Color;
import java.awt.Dimension;
import java.awt.Graphics;
import java.awt.Point;
import java.awt.event.ComponentAdapter;
import java.awt.event.ComponentEvent;
import java.awt.event.MouseAdapter;
import java.awt.event.MouseEvent;
import java.awt.event.MouseWheelEvent;
import java.awt.image.BufferedImage;
import java.awt.image.DataBufferInt;
import java.awt.image.DirectColorModel;
import java.awt.image.Raster;
import java.awt.image.WritableRaster;
import javax.swing.JPanel;
import org.jspecify.annotations.Nullable;

/** Shows the latest picture, and turns the mouse into moves of the camera. */
@SuppressWarnings("serial") // It is never serialised.
final class ClothView extends JPanel {
  private static final double RADIANS_PER_PIXEL = 0.008;
  private static final double ZOOM_PER_NOTCH = 1.1;
  private static final DirectColorModel RGB = new DirectColorModel(24, 0xff0000, 0xff00, 0xff);

  private @Nullable BufferedImage image;

  ClothView(Controls controls) {
    setBackground(new Color(0x929aa3));
    setPreferredSize(new Dimension(controls.wishes().width(), controls.wishes().height()));
    addComponentListener(
        new ComponentAdapter() {
          @Override
          public void componentResized(ComponentEvent event) {
            controls.resize(getWidth(), getHeight());
          }
        });
    Orbiter orbiter = new Orbiter(controls);
    addMouseListener(orbiter);
    addMouseMotionListener(orbiter);
    addMouseWheelListener(orbiter);
  }

  /** Shows a picture, without copying its pixels. */
  void display(Picture picture) {
    DataBufferInt pixels = new DataBufferInt(picture.pixels(), picture.pixels().length);
    WritableRaster raster =
        Raster.createPackedRaster(
            pixels, picture.width(), picture.height(), picture.width(), RGB.getMasks(), null);
    image = new BufferedImage(RGB, raster, false, null);
    repaint();
  }

  @Override
  protected void paintComponent(Graphics graphics) {
    if (image == null) {
      super.paintComponent(graphics);
    } else {
      graphics.drawImage(image, 0, 0, getWidth(), getHeight(), null);
    }
  }

  /** Dragging orbits, and the wheel zooms. */
  private static final class Orbiter extends MouseAdapter {
    private final Controls controls;
    private Point last = new Point();

    Orbiter(Controls controls) {
      this.controls = controls;
    }

    @Override
    public void mousePressed(MouseEvent event) {
      last = event.getPoint();
    }

    @Override
    public void mouseDragged(MouseEvent event) {
      double yaw = (last.x - event.getX()) * RADIANS_PER_PIXEL;
      double pitch = (event.getY() - last.y) * RADIANS_PER_PIXEL;
      controls.moveCamera(camera -> camera.orbited(yaw, pitch));
      last = event.getPoint();
    }

    @Override
    public void mouseWheelMoved(MouseWheelEvent event) {
      double factor = Math.pow(ZOOM_PER_NOTCH, event.getPreciseWheelRotation());
      controls.moveCamera(camera -> camera.zoomed(factor));
    }
  }
}
