package dev.clu.cloth.window;

import java.math.BigDecimal;
import java.math.MathContext;
import java.util.stream.Stream;
import javax.swing.JLabel;
import javax.swing.JSlider;
import javax.swing.SwingConstants;

/**
 * A slider for a physical quantity, with a label and a reading. A value given to {@link #set} is
 * kept exactly, and not rounded to a notch.
 */
final class QuantitySlider {
  private static final int NOTCHES = 200;

  final JLabel label;
  final JLabel reading = new JLabel("", SwingConstants.TRAILING);
  final JSlider slider = new JSlider(0, NOTCHES);

  private final String unit;
  private final double least;
  private final double most;
  private double value;
  private boolean isBeingSet;

  /** Creates a slider with a logarithmic scale, or a linear one if {@code least} is 0. */
  QuantitySlider(String name, String unit, double least, double most, Runnable onMove) {
    this.unit = unit;
    this.least = least;
    this.most = most;
    label = new JLabel(name);
    label.setLabelFor(slider);
    slider.setName(name);
    slider.addChangeListener(
        event -> {
          if (!isBeingSet) {
            double share = (double) slider.getValue() / NOTCHES;
            show(least > 0 ? least * Math.pow(most / least, share) : most * share);
            onMove.run();
          }
        });
  }

  double value() {
    return value;
  }

  void set(double newValue) {
    double share =
        least > 0 ? Math.log(newValue / least) / Math.log(most / least) : newValue / most;
    isBeingSet = true;
    slider.setValue((int) Math.round(NOTCHES * Math.max(share, 0)));
    isBeingSet = false;
    show(newValue);
  }

  void setEnabled(boolean isEnabled) {
    Stream.of(label, slider).forEach(part -> part.setEnabled(isEnabled));
    reading.setVisible(isEnabled);
  }

  private void show(double newValue) {
    value = newValue;
    reading.setText(
        new BigDecimal(value, new MathContext(3)).stripTrailingZeros().toPlainString()
            + " "
            + unit);
  }
}
