package dev.clu.cloth.window;

import dev.clu.cloth.draw.Picture;
import java.awt.Color;
import java.awt.Dimension;
import java.awt.Graphics;
import java.awt.GraphicsConfiguration;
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
import javax.swing.SwingUtilities;
import org.jspecify.annotations.Nullable;

/**
 * Shows the latest picture at the screen's full resolution, and forwards mouse events to the
 * player.
 */
@SuppressWarnings("serial") // It is never serialised.
final class ClothView extends JPanel {
  private static final double ZOOM_PER_NOTCH = 1.1;
  private static final DirectColorModel RGB = new DirectColorModel(24, 0xff0000, 0xff00, 0xff);

  private final PlayerRequests requests;
  private Dimension requested = new Dimension();
  private @Nullable Picture shown;
  private @Nullable BufferedImage image;

  ClothView(PlayerRequests requests) {
    this.requests = requests;
    setName("view");
    setBackground(new Color(0x929aa3));
    setPreferredSize(new Dimension(800, 560));
    addComponentListener(
        new ComponentAdapter() {
          @Override
          public void componentResized(ComponentEvent event) {
            requestSize();
          }
        });
    Mouse mouse = new Mouse();
    addMouseListener(mouse);
    addMouseMotionListener(mouse);
    addMouseWheelListener(mouse);
  }

  /** Shows a picture, without copying its pixels, and releases the one before. */
  void display(Picture picture) {
    DataBufferInt pixels = new DataBufferInt(picture.pixels(), picture.pixels().length);
    WritableRaster raster =
        Raster.createPackedRaster(
            pixels, picture.width(), picture.height(), picture.width(), RGB.getMasks(), null);
    image = new BufferedImage(RGB, raster, false, null);
    if (shown != null) {
      shown.release();
    }
    shown = picture;
    repaint();
  }

  @Override
  protected void paintComponent(Graphics graphics) {
    // The window may have moved to a screen of another density.
    requestSize();
    if (image == null) {
      super.paintComponent(graphics);
    } else {
      graphics.drawImage(image, 0, 0, getWidth(), getHeight(), null);
    }
  }

  void requestSize() {
    Dimension size = new Dimension(inPixels(getWidth()), inPixels(getHeight()));
    if (!size.equals(requested)) {
      requested = size;
      requests.post(player -> player.resize(size.width, size.height));
    }
  }

  private int inPixels(int points) {
    GraphicsConfiguration screen = getGraphicsConfiguration();
    return (int)
        Math.round(points * (screen != null ? screen.getDefaultTransform().getScaleX() : 1));
  }

  /** The left button drags the cloth, any button orbits, and the wheel zooms. */
  private final class Mouse extends MouseAdapter {
    @Override
    public void mousePressed(MouseEvent event) {
      int x = inPixels(event.getX());
      int y = inPixels(event.getY());
      requestFocusInWindow();
      boolean mayGrab = SwingUtilities.isLeftMouseButton(event);
      requests.post(player -> player.press(x, y, mayGrab));
    }

    @Override
    public void mouseDragged(MouseEvent event) {
      int x = inPixels(event.getX());
      int y = inPixels(event.getY());
      requests.post(player -> player.drag(x, y));
    }

    @Override
    public void mouseReleased(MouseEvent event) {
      requests.post(Player::release);
    }

    @Override
    public void mouseWheelMoved(MouseWheelEvent event) {
      double factor = Math.pow(ZOOM_PER_NOTCH, event.getPreciseWheelRotation());
      requests.post(player -> player.zoom(factor));
    }
  }
}
