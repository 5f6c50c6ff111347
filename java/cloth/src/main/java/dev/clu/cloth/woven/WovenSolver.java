package dev.clu.cloth.woven;

import dev.clu.CLBuffer;
import dev.clu.CLKernel;
import dev.clu.CLRange;
import dev.clu.CLU;
import dev.clu.cloth.contact.Contact;
import dev.clu.cloth.device.Device;
import dev.clu.cloth.device.Workspace;
import dev.clu.cloth.mesh.Assembly;
import dev.clu.cloth.model.Cloth;
import dev.clu.cloth.model.Fabric;
import dev.clu.cloth.model.Incident;
import dev.clu.cloth.model.Scene;
import dev.clu.cloth.model.Wind;
import dev.clu.cloth.spi.Solver;
import dev.clu.cloth.spi.Surroundings;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The built-in solver. It cuts time into spans, strides and steps. */
public final class WovenSolver implements Solver {
  /** The first of the arguments of {@code take_step} that contact gives. */
  private static final int CONTACT_ARGUMENTS = 11;

  /** However fast a collider is, it shortens strides only to this, so that a jump costs little. */
  private static final double SHORTEST_STRIDE = 2e-5;

  /** The most strides in a span while a fast collider sets their length. */
  private static final int MOST_STRIDES = 6;

  /** An allowance that keeps rounding from adding a span or a step. */
  private static final double ROUNDING = 1e-9;

  private static final double MAX_STEPS = 1e6;
  private static final int SLICES_PER_GROUP = 16;

  /** The struct {@code Clock} of kernels/woven/step.cl. */
  record Clock(float step, float stepRate, float velocityKept, int particles) {}

  /** What holds throughout an advance: its longest stride and span, in seconds, and the rest. */
  private record Advance(double stride, double span, double tetherScale, @Nullable Wind wind) {}

  private final Spans spans;
  private final Checkpoint checkpoint;
  private final Scene scene;
  private final Workspace workspace;
  private final Assembly assembly;
  private final WovenState state;
  private final @Nullable Contact contact;
  private final Incidents incidents;
  private final Strides strides;
  private final double gap;
  private final CLKernel step;
  private final CLRange stepRange;
  private final CLKernel copyOut;
  private Elements elements;
  private double time;

  /** Starts a scene on a CLU that it borrows. */
  public static Solver start(CLU clu, Scene scene) {
    return Workspace.fill(Device.of(clu), workspace -> new WovenSolver(workspace, scene));
  }

  private WovenSolver(Workspace workspace, Scene scene) {
    this.scene = scene;
    this.workspace = workspace;
    assembly = new Assembly(scene);
    state = new WovenState(workspace, assembly);
    incidents = new Incidents(workspace, assembly);
    strides = new Strides(workspace, scene, assembly, state, incidents);
    boolean hasVectors = workspace.device().isCpu() && workspace.device().hasNativeVectors();
    step =
        workspace.kernel(
            "woven/step.cl",
            "take_step",
            Map.of("WIDTH", hasVectors ? Membrane.SLICE : 1, "BATCH", workspace.device().batch()));
    stepRange =
        hasVectors
            ? CLRange.of(Workspace.ceilDiv(assembly.particles, Membrane.SLICE))
                .local(SLICES_PER_GROUP)
                .roundUp()
            : state.eachParticle();
    copyOut = workspace.kernel("woven/output.cl", "copy_positions");
    checkpoint = new Checkpoint(workspace);
    gap = assembly.gap();
    spans = new Spans(2 * assembly.smallest(Assembly.Part::skin));
    boolean needsContact =
        scene.layerFriction().isPresent()
            || !scene.seams().isEmpty()
            || strides.colliders.hasOutlines();
    contact =
        needsContact
            ? new Contact(
                workspace,
                scene,
                assembly,
                strides.colliders.outlines,
                state,
                state.depths,
                strides.tearing == null ? null : strides.tearing.isTorn,
                (place, particle) -> incidents.crushed(particle, place, time))
            : null;
    if (contact != null) {
      incidents.atStart(Incident.Kind.TANGLED, contact.tangled);
      incidents.atStart(Incident.Kind.PIERCED, contact.pierced);
    }
    elements = elementsOf(scene.cloths().stream().map(Cloth::fabric).toList());
    workspace.onClose(() -> elements.close());
    takeUpElements();
  }

  /** Has the tethers and the contacts follow the present fabrics. */
  private void takeUpElements() {
    strides.anchors.setFabrics(elements.fabrics);
    if (contact != null) {
      contact.restart(elements.masses, state.ahead, outlook(time));
    }
  }

  private Contact.Outlook outlook(double when) {
    double span = spans.seconds();
    return new Contact.Outlook(span, contactStep(), strides.sewing.slack(when + span));
  }

  private Elements elementsOf(List<Fabric> fabrics) {
    return Workspace.fill(
        workspace.device(),
        own ->
            new Elements(
                own, assembly, fabrics, contact == null ? 1 : 1 - Contact.STABILITY_SHARE));
  }

  @Override
  public void advance(double seconds, Surroundings from, Surroundings to) {
    if (!(seconds / getLongestStep() <= MAX_STEPS)) {
      throw new IllegalArgumentException(
          String.format(
              Locale.ROOT,
              "%.3g s would take %.2g steps, and the limit is a million; use fewer particles, or a"
                  + " heavier or softer fabric",
              seconds,
              seconds / getLongestStep()));
    }
    double tetherScale = strides.anchors.move(from.pinned(), to.pinned(), seconds);
    // A plane stands for a collider only while that has moved little.
    double byColliders =
        Math.max(gap / 3 / strides.colliders.move(from, to, seconds), SHORTEST_STRIDE);
    strides.hold(to.hand());
    Advance advance =
        new Advance(
            Math.min(strides.longest(elements, to.wind()), byColliders),
            MOST_STRIDES * byColliders,
            tetherScale,
            to.wind());
    if (contact == null) {
      takeSteps(advance, 0, seconds, elements.longestStep);
    } else {
      takeSpans(advance, seconds, contact);
    }
    time += seconds;
  }

  /** Takes an advance in spans, and takes a span again in shorter ones if contact fails. */
  private void takeSpans(Advance advance, double seconds, Contact contact) {
    for (double done = 0; done < seconds * (1 - ROUNDING); ) {
      double left = seconds - done;
      double span = left / partsOf(left, Math.min(spans.seconds(), advance.span));
      boolean mayRetreat = spans.canShorten();
      if (mayRetreat) {
        checkpoint.save(changing());
      }
      strides.colliders.place(contact.points, done + span, span);
      takeSteps(advance, done, span, contactStep());
      spans.lengthen();
      if (contact.settle(span, state.ahead, outlook(time + done + span), mayRetreat)) {
        done += span;
      } else {
        checkpoint.restore(changing());
        spans.shorten();
        contact.relist(state.ahead, outlook(time + done));
      }
    }
  }

  /** Returns all that the steps of a span change for good. */
  private List<CLBuffer<?>> changing() {
    List<CLBuffer<?>> buffers =
        new ArrayList<>(
            List.of(
                state.particles(), state.remainders, state.ahead, state.depths, incidents.crushes));
    if (strides.tearing != null) {
      buffers.addAll(List.of(strides.tearing.isTorn, elements.blocks));
    }
    return buffers;
  }

  /** Queues so many seconds of steps, which begin so long after their advance does. */
  private void takeSteps(Advance advance, double begin, double seconds, double longestStep) {
    int count = partsOf(seconds, Math.min(longestStep, advance.stride));
    double length = seconds / count;
    int inStride = (int) Math.max(advance.stride / length, 1);
    double drag = scene.drag() + (strides.sewing.isUnderWay(time + begin) ? Sewing.DRAG : 0);
    Clock clock =
        new Clock(
            (float) length,
            (float) (1 / length),
            (float) Math.exp(-drag * length),
            assembly.particles);
    CLU.setKernelArgs(
        step,
        state.ahead,
        state.nextAhead,
        0f,
        clock,
        state.particles(),
        state.layout(),
        state.remainders,
        elements.weaves,
        elements.sliceStarts,
        elements.blocks,
        state.strides,
        null,
        null,
        null,
        null);
    if (contact != null) {
      contact.connect(step, CONTACT_ARGUMENTS);
    }
    for (int i = 0; i < count; i++) {
      double now = begin + i * length;
      if (i % inStride == 0) {
        strides.begin(
            elements,
            time,
            now,
            Math.min(inStride, count - i) * length,
            advance.tetherScale,
            advance.wind);
      }
      if (contact != null) {
        contact.push(i == 0 ? 0 : length, length);
      }
      step.setArg(0, state.ahead);
      step.setArg(1, state.nextAhead);
      step.setArg(2, (float) now);
      workspace.launch(step, stepRange);
      state.flip();
    }
  }

  /** Returns into how many equal parts a time must be cut, so that none is longer than this. */
  private static int partsOf(double seconds, double longest) {
    return (int) Math.ceil(seconds / longest * (1 - ROUNDING));
  }

  private double contactStep() {
    return Math.min(elements.longestStep, spans.longestStep());
  }

  @Override
  public void setFabric(int cloth, Fabric fabric) {
    List<Fabric> fabrics = new ArrayList<>(elements.fabrics);
    fabrics.set(cloth, fabric);
    Elements replacement = elementsOf(fabrics);
    elements.close();
    elements = replacement;
    takeUpElements();
  }

  @Override
  public List<Incident> getIncidents() {
    return incidents.list();
  }

  @Override
  public BitSet getTornTriangles(int cloth) {
    return strides.tearing == null
        ? new BitSet()
        : strides.tearing.readTorn(assembly.parts.get(cloth));
  }

  @Override
  public void copyPositions(int cloth, CLBuffer<float[]> positions) {
    Assembly.Part part = assembly.parts.get(cloth);
    workspace.launch(
        copyOut,
        Workspace.covering(part.particles()),
        state.particles(),
        state.layout(),
        part.firstParticle(),
        part.particles(),
        positions);
  }

  @Override
  public double getLongestStep() {
    return Math.min(elements.longestStep, contact == null ? Strides.LONGEST : spans.calmStep);
  }

  @Override
  public void close() {
    strides.close();
    workspace.close();
  }
}
