package dev.clu.stream;

import dev.clu.CLBuffer;
import dev.clu.CLDiagnostics;
import dev.clu.CLTrimmable;
import dev.clu.CLType;
import dev.clu.CLU;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** What the streams of one CLU share: their plans and their scratch. */
final class Engine implements CLTrimmable {
  /** The plans that were used longest ago make room for new ones. */
  private static final int MAX_PLANS = 256;

  /** All that a plan depends on. */
  private record Key(Recipe recipe, List<Step.Kind> kinds, List<Shape> shapes) {}

  final Tuning tuning;
  final Pool pool;
  final Eraser eraser;

  private final CLU clu;
  private final Map<Key, Plan> plans = new LinkedHashMap<>(16, 0.75f, true);

  /** The buffers that passes report in. None of these holds a fault. */
  private final Deque<CLBuffer<byte[]>> statuses = new ArrayDeque<>();

  private boolean isClosed;

  private Engine(CLU clu) {
    this.clu = clu;
    tuning = Tuning.of(clu.getDevice());
    pool = new Pool(clu, tuning.spareBytes());
    eraser = new Eraser(clu);
  }

  static Engine of(CLU clu) {
    return clu.getCompanion(Engine.class, Engine::new);
  }

  Plan plan(Chain chain, List<Shape> shapes, Recipe recipe) {
    Key key = new Key(recipe, chain.steps().stream().map(Step::kind).toList(), shapes);
    Plan known;
    synchronized (this) {
      known = plans.get(key);
    }
    if (known != null && known.chain.translator.isCurrent()) {
      return known;
    }
    // Translating can run the user's static initialisers, so it holds no lock.
    Plan made = new Plan(clu, tuning, new FusedChain(clu, chain, shapes), recipe);
    synchronized (this) {
      Plan chosen = plans.compute(key, (same, now) -> now == null || now == known ? made : now);
      if (plans.size() > MAX_PLANS) {
        // Another thread may be running that plan, so it is left to the garbage collector.
        Iterator<Plan> eldestFirst = plans.values().iterator();
        eldestFirst.next();
        eldestFirst.remove();
      }
      return chosen;
    }
  }

  CLBuffer<byte[]> borrowStatus() {
    CLBuffer<byte[]> status;
    synchronized (this) {
      status = statuses.pollLast();
    }
    return status != null
        ? status
        : CLDiagnostics.allowLeak(clu.createMem(CLType.BYTE, Status.SIZE));
  }

  synchronized void giveBack(CLBuffer<byte[]> status) {
    if (isClosed) {
      status.close();
    } else {
      statuses.add(status);
    }
  }

  @Override
  public void trim() {
    pool.shrinkTo(0);
  }

  @Override
  public void close() {
    List<Plan> all;
    synchronized (this) {
      isClosed = true;
      all = List.copyOf(plans.values());
      plans.clear();
      statuses.forEach(CLBuffer::close);
      statuses.clear();
    }
    all.forEach(Plan::close);
    eraser.close();
    pool.close();
  }
}
