package dev.clu.cloth.window;

import dev.clu.cloth.geometry.Vec3;
import dev.clu.cloth.scene.Fabric;
import dev.clu.cloth.scene.Scene;
import dev.clu.cloth.scene.Wind;
import java.math.BigDecimal;
import java.math.MathContext;
import java.util.Objects;
import java.util.stream.Stream;
import javax.swing.JComboBox;
import org.jspecify.annotations.Nullable;

/** The controls for the material and the wind, which take effect while the cloth moves. */
final class MaterialControls {
  private static final double MICRO = 1e-6;
  private static final double MILLI = 1e-3;
  private static final double PERCENT = 1e-2;

  private final PlayerRequests requests;
  private final JComboBox<Fabric.Preset> preset = new JComboBox<>(Fabric.Preset.values());
  private final QuantitySlider density = new QuantitySlider("Weight", "g/m²", 20, 2000, this::send);
  private final QuantitySlider stretch = new QuantitySlider("Stretch", "N/m", 5, 2000, this::send);
  private final QuantitySlider shear = new QuantitySlider("Shear", "N/m", 0.05, 500, this::send);
  private final QuantitySlider bend = new QuantitySlider("Bend", "µN·m", 0.1, 10_000, this::send);
  private final QuantitySlider damping = new QuantitySlider("Damping", "ms", 0.01, 1, this::send);
  private final QuantitySlider speed = new QuantitySlider("Speed", "m/s", 0, 30, this::send);
  private final QuantitySlider bearing = new QuantitySlider("Direction", "°", 0, 360, this::send);
  private final QuantitySlider gusts = new QuantitySlider("Gusts", "%", 0, 100, this::send);

  /** The scene's own wind, which supplies the values that have no slider. */
  private @Nullable Wind wind;

  MaterialControls(PlayerRequests requests, Form form) {
    this.requests = requests;
    form.heading("Material");
    form.row("Preset", preset);
    Stream.of(density, stretch, shear, bend, damping).forEach(form::row);
    form.heading("Wind");
    Stream.of(speed, bearing, gusts).forEach(form::row);
    preset.addActionListener(
        event -> {
          if (preset.getSelectedItem() instanceof Fabric.Preset chosen
              && !chosen.fabric().equals(fabric())) {
            set(chosen.fabric());
            send();
          }
        });
  }

  /** Shows a scene's values. A scene that gives its springs outright has none. */
  void show(Scene scene) {
    boolean hasFabric = scene.cloth().material() instanceof Fabric;
    preset.setEnabled(hasFabric);
    Stream.of(density, stretch, shear, bend, damping, speed, bearing, gusts)
        .forEach(quantity -> quantity.setEnabled(hasFabric));
    if (scene.cloth().material() instanceof Fabric fabric) {
      set(fabric);
    }
    wind = scene.world().wind();
    Wind shown = Objects.requireNonNullElse(wind, Wind.STILL);
    Vec3 velocity = shown.velocity();
    speed.set(Math.hypot(velocity.x(), velocity.z()));
    bearing.set((Math.toDegrees(Math.atan2(-velocity.z(), velocity.x())) + 360) % 360);
    gusts.set(shown.gusts() / PERCENT);
    namePreset();
  }

  private void set(Fabric fabric) {
    density.set(fabric.density() / MILLI);
    stretch.set(fabric.stretch());
    shear.set(fabric.shear());
    bend.set(fabric.bend() / MICRO);
    damping.set(fabric.damping() / MILLI);
  }

  private Fabric fabric() {
    return new Fabric(
        exact(density, MILLI),
        stretch.value(),
        shear.value(),
        exact(bend, MICRO),
        exact(damping, MILLI));
  }

  /** Rounds away what a change of units adds, so that a preset is still recognised. */
  private static double exact(QuantitySlider quantity, double unit) {
    return new BigDecimal(quantity.value() * unit, new MathContext(12)).doubleValue();
  }

  private void namePreset() {
    Fabric fabric = fabric();
    preset.setSelectedItem(
        Stream.of(Fabric.Preset.values())
            .filter(known -> preset.isEnabled() && known.fabric().equals(fabric))
            .findAny()
            .orElse(null));
  }

  private void send() {
    Fabric fabric = fabric();
    Wind base = Objects.requireNonNullElse(wind, Wind.STILL);
    double angle = Math.toRadians(bearing.value());
    Vec3 velocity =
        new Vec3(
            speed.value() * Math.cos(angle), base.velocity().y(), -speed.value() * Math.sin(angle));
    Wind chosen =
        wind == null && speed.value() == 0
            ? null
            : new Wind(velocity, gusts.value() * PERCENT, base.buildUp(), base.drag(), base.lift());
    namePreset();
    requests.post(player -> player.change(fabric, chosen));
  }
}
