package dev.clu.cloth.window;

import com.formdev.flatlaf.FlatClientProperties;
import java.awt.GridBagConstraints;
import java.awt.GridBagLayout;
import java.awt.Insets;
import javax.swing.BorderFactory;
import javax.swing.JComboBox;
import javax.swing.JLabel;
import javax.swing.JPanel;

/** A column of headings, and of rows with a label and a control. */
@SuppressWarnings("serial") // It is never serialised.
final class Form extends JPanel {
  private int rows;

  Form() {
    super(new GridBagLayout());
    setBorder(BorderFactory.createEmptyBorder(0, 12, 12, 12));
  }

  void heading(String text) {
    JLabel heading = new JLabel(text);
    heading.putClientProperty(FlatClientProperties.STYLE_CLASS, "h4");
    add(heading, cell(0, 2, 14));
    rows++;
  }

  void row(String label, JComboBox<?> control) {
    control.setName(label);
    control.getAccessibleContext().setAccessibleName(label);
    // Typing a letter must not choose an item, because letters are the toolbar's shortcuts.
    control.setKeySelectionManager((key, choices) -> -1);
    add(new JLabel(label), cell(0, 1, 6));
    add(control, cell(1, 1, 6));
    rows++;
  }

  /** Adds a slider, with its label and its value on a line above it. */
  void row(QuantitySlider quantity) {
    add(quantity.label, cell(0, 1, 6));
    add(quantity.reading, cell(1, 1, 6));
    rows++;
    add(quantity.slider, cell(0, 2, 0));
    rows++;
  }

  private GridBagConstraints cell(int column, int columns, int above) {
    GridBagConstraints cell = new GridBagConstraints();
    cell.gridx = column;
    cell.gridy = rows;
    cell.gridwidth = columns;
    cell.weightx = column;
    cell.fill = GridBagConstraints.HORIZONTAL;
    cell.insets = new Insets(above, column * 10, 0, 0);
    return cell;
  }
}
