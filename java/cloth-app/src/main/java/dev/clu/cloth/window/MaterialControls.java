package dev.clu.cloth.window;

import dev.clu.cloth.model.Fabric;
import dev.clu.cloth.model.Vec3;
import dev.clu.cloth.model.Wind;
import dev.clu.cloth.scene.GridSprings;
import dev.clu.cloth.scene.Material;
import dev.clu.cloth.scene.SceneSpec;
import dev.clu.cloth.scene.SpringFabric;
import dev.clu.cloth.scene.Woven;
import java.math.BigDecimal;
import java.math.MathContext;
import java.util.Objects;
import java.util.stream.Stream;
import javax.swing.JComboBox;
import org.jspecify.annotations.Nullable;

/**
 * The controls for the first cloth's material and the wind, which take effect while the cloth
 * moves.
 */
final class MaterialControls {
  private static final double MICRO = 1e-6;
  private static final double MILLI = 1e-3;
  private static final double PERCENT = 1e-2;

  /** A material by its name. */
  private record Preset(String name, Material material) {
    @Override
    public String toString() {
      return name;
    }
  }

  private final PlayerRequests requests;
  private final JComboBox<Preset> preset = new JComboBox<>();
  private final QuantitySlider density = new QuantitySlider("Weight", "g/m²", 20, 2000, this::send);
  private final QuantitySlider stretch =
      new QuantitySlider("Stretch", "N/m", 5, 10_000, this::send);
  private final QuantitySlider weft = new QuantitySlider("Weft", "N/m", 5, 10_000, this::send);
  private final QuantitySlider shear = new QuantitySlider("Shear", "N/m", 0.05, 5000, this::send);
  private final QuantitySlider bend = new QuantitySlider("Bend", "µN·m", 0.1, 10_000, this::send);
  private final QuantitySlider damping = new QuantitySlider("Damping", "ms", 0.01, 1, this::send);
  private final QuantitySlider speed = new QuantitySlider("Speed", "m/s", 0, 30, this::send);
  private final QuantitySlider bearing = new QuantitySlider("Direction", "°", 0, 360, this::send);
  private final QuantitySlider gusts = new QuantitySlider("Gusts", "%", 0, 100, this::send);

  /** The scene's own wind, which supplies the values that have no slider. */
  private @Nullable Wind wind;

  private boolean isWoven;
  private boolean isBeingSet;

  MaterialControls(PlayerRequests requests, Form form) {
    this.requests = requests;
    form.heading("Material");
    form.row("Preset", preset);
    Stream.of(density, stretch, weft, shear, bend, damping).forEach(form::row);
    form.heading("Wind");
    Stream.of(speed, bearing, gusts).forEach(form::row);
    preset.addActionListener(
        event -> {
          if (!isBeingSet
              && preset.getSelectedItem() instanceof Preset chosen
              && !chosen.material.equals(material())) {
            set(chosen.material);
            send();
          }
        });
  }

  /** Shows a scene's values. A scene that gives its springs outright has none. */
  void show(SceneSpec scene) {
    Material material = scene.cloth().material();
    boolean hasFabric = !(material instanceof GridSprings);
    isWoven = material instanceof Woven;
    isBeingSet = true;
    preset.removeAllItems();
    presets().forEach(preset::addItem);
    isBeingSet = false;
    preset.setEnabled(hasFabric);
    Stream.of(density, stretch, shear, bend, damping, speed, bearing, gusts)
        .forEach(quantity -> quantity.setEnabled(hasFabric));
    weft.setEnabled(isWoven);
    stretch.label.setText(isWoven ? "Warp" : "Stretch");
    set(material);
    wind = scene.world().wind();
    Wind shown = Objects.requireNonNullElse(wind, Wind.STILL);
    Vec3 velocity = shown.velocity();
    speed.set(Math.hypot(velocity.x(), velocity.z()));
    bearing.set((Math.toDegrees(Math.atan2(-velocity.z(), velocity.x())) + 360) % 360);
    gusts.set(shown.gusts() / PERCENT);
    namePreset();
  }

  private Stream<Preset> presets() {
    return isWoven
        ? Stream.of(Woven.Preset.values())
            .map(each -> new Preset(each.toString(), new Woven(each.fabric())))
        : Stream.of(SpringFabric.Preset.values())
            .map(each -> new Preset(each.toString(), each.fabric()));
  }

  private void set(Material material) {
    if (material instanceof Woven woven) {
      set(woven.fabric());
    } else if (material instanceof SpringFabric springs) {
      set(
          new Fabric(
              springs.density(),
              springs.stretch(),
              springs.stretch(),
              springs.shear(),
              springs.bend(),
              springs.damping()));
    }
  }

  private void set(Fabric fabric) {
    density.set(fabric.density() / MILLI);
    stretch.set(fabric.warp());
    weft.set(fabric.weft());
    shear.set(fabric.shear());
    bend.set(fabric.bend() / MICRO);
    damping.set(fabric.damping() / MILLI);
  }

  private Material material() {
    double weight = exact(density, MILLI);
    return isWoven
        ? new Woven(
            new Fabric(
                weight,
                stretch.value(),
                weft.value(),
                shear.value(),
                exact(bend, MICRO),
                exact(damping, MILLI)))
        : new SpringFabric(
            weight, stretch.value(), shear.value(), exact(bend, MICRO), exact(damping, MILLI));
  }

  /** Rounds away what a change of units adds, so that a preset is still recognised. */
  private static double exact(QuantitySlider quantity, double unit) {
    return new BigDecimal(quantity.value() * unit, new MathContext(12)).doubleValue();
  }

  private void namePreset() {
    Material material = material();
    preset.setSelectedItem(
        presets()
            .filter(known -> preset.isEnabled() && known.material.equals(material))
            .findAny()
            .orElse(null));
  }

  private void send() {
    Material material = material();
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
    requests.post(player -> player.change(material, chosen));
  }
}
