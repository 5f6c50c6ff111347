package dev.clu;

import static java.util.Objects.requireNonNull;

import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.reflect.InvocationHandler;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.lang.reflect.Parameter;
import java.lang.reflect.Proxy;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Implements an interface whose methods launch a program's kernels; see {@link CLProgram#bind}. */
final class BoundKernels implements InvocationHandler {
  /** What one method does. */
  private interface Action {
    @Nullable Object run(Object proxy, @Nullable Object[] args) throws Throwable;
  }

  private final CLProgram program;
  private final Class<?> type;
  private final List<String> kernelNames;
  private final Map<String, CLKernel> kernels = new HashMap<>();
  private final Map<Method, Action> actions = new HashMap<>();
  private final List<String> problems = new ArrayList<>();

  private BoundKernels(CLProgram program, Class<?> type) {
    this.program = program;
    this.type = type;
    kernelNames = program.kernelNames();
  }

  static <T> T bind(CLProgram program, Class<T> type) {
    if (!type.isInterface() || type.isSealed()) {
      throw new IllegalArgumentException(
          type.getName() + " must be an interface that isn't sealed");
    }
    BoundKernels bound = new BoundKernels(program, type);
    try {
      bound.addMethods();
      return type.cast(Proxy.newProxyInstance(type.getClassLoader(), new Class<?>[] {type}, bound));
    } catch (RuntimeException e) {
      bound.closeKernels();
      throw e;
    }
  }

  @Override
  public @Nullable Object invoke(Object proxy, Method method, @Nullable Object @Nullable [] args)
      throws Throwable {
    Action action = actions.get(method);
    if (action != null) {
      return action.run(proxy, args == null ? new Object[0] : args);
    }
    return switch (method.getName()) {
      case "equals" -> args != null && proxy == args[0];
      case "hashCode" -> System.identityHashCode(proxy);
      default -> type.getSimpleName() + " bound to " + program;
    };
  }

  private void addMethods() {
    Method[] methods = type.getMethods();
    Arrays.sort(methods, Comparator.comparing(Method::getName).thenComparing(Method::toString));
    for (Method method : methods) {
      if (method.isDefault()) {
        actions.put(method, defaultBody(method));
      } else if (method.getName().equals("close") && method.getParameterCount() == 0) {
        actions.put(method, (proxy, args) -> closeKernels());
      } else if (!Modifier.isStatic(method.getModifiers()) && !isOfObject(method)) {
        addLaunch(method);
      }
    }
    if (!problems.isEmpty()) {
      throw new IllegalArgumentException(
          type.getSimpleName() + " doesn't fit " + program + ":\n" + String.join("\n", problems));
    }
    if (!AutoCloseable.class.isAssignableFrom(type)) {
      kernels.values().forEach(CLDiagnostics::allowLeak);
    }
  }

  private void addLaunch(Method method) {
    String name = method.getName();
    String kernelName = kernelNames.contains(name) ? name : name.replaceFirst("_+$", "");
    List<Class<?>> types = List.of(method.getParameterTypes());
    int rangeIndex = types.indexOf(CLCommandQueue.class) == 0 ? 1 : 0;
    boolean hasEvent = method.getReturnType() == CLEvent.class;
    if (!hasEvent && method.getReturnType() != void.class) {
      problems.add(name + ": it must return void or CLEvent");
    }
    if (!kernelNames.contains(kernelName)) {
      String known = kernelNames.isEmpty() ? "none" : String.join(", ", kernelNames);
      problems.add(name + ": there is no such kernel; the program has " + known);
    } else if (types.indexOf(CLRange.class) != rangeIndex) {
      problems.add(name + ": it must take a CLRange first, or a CLCommandQueue and then a CLRange");
    } else {
      CLKernel kernel = kernels.computeIfAbsent(kernelName, program::createKernel);
      Parameter[] all = method.getParameters();
      checkParameters(kernel, Arrays.copyOfRange(all, rangeIndex + 1, all.length));
      actions.put(method, (proxy, args) -> launch(kernel, args, rangeIndex, hasEvent));
    }
  }

  private void checkParameters(CLKernel kernel, Parameter[] declared) {
    List<CLParameter> parameters = kernel.getParameters();
    if (declared.length != parameters.size()) {
      problems.add(
          "%s: the method must take %s after the range, but takes %s"
              .formatted(kernel, parameters.size(), declared.length));
      return;
    }
    for (int i = 0; i < declared.length; i++) {
      String objection = DeclaredTypes.objection(parameters.get(i), declared[i]);
      if (objection != null) {
        String name = declared[i].getParameterizedType().getTypeName().replaceAll("\\w+[.$]", "");
        problems.add(
            "%s is %s, but the method takes %s; %s"
                .formatted(
                    kernel.arguments.nameOf(i), parameters.get(i).getTypeName(), name, objection));
      }
    }
  }

  private @Nullable CLEvent launch(
      CLKernel kernel, @Nullable Object[] args, int rangeIndex, boolean hasEvent) {
    CLCommandQueue queue =
        rangeIndex == 0
            ? program.context.owner.getCommandQueue()
            : (CLCommandQueue) requireNonNull(args[0], "queue");
    CLRange range = (CLRange) requireNonNull(args[rangeIndex], "range");
    @Nullable Object[] values = Arrays.copyOfRange(args, rangeIndex + 1, args.length);
    if (hasEvent) {
      return queue.launchAsync(kernel, range, List.of(), values);
    }
    queue.launch(kernel, range, values);
    return null;
  }

  private @Nullable Void closeKernels() {
    kernels.values().forEach(CLKernel::close);
    return null;
  }

  /** The JDK's own way reaches only a public interface, and a lookup only an open package. */
  private static Action defaultBody(Method method) {
    Class<?> owner = method.getDeclaringClass();
    try {
      BoundKernels.class.getModule().addReads(owner.getModule());
      MethodHandle body =
          MethodHandles.privateLookupIn(owner, MethodHandles.lookup())
              .unreflectSpecial(method, owner)
              .asFixedArity();
      return (proxy, args) -> body.bindTo(proxy).invokeWithArguments(args);
    } catch (IllegalAccessException notOpen) {
      return (proxy, args) -> InvocationHandler.invokeDefault(proxy, method, args);
    }
  }

  private static boolean isOfObject(Method method) {
    return Arrays.stream(Object.class.getMethods())
        .filter(own -> own.getName().equals(method.getName()))
        .anyMatch(own -> Arrays.equals(own.getParameterTypes(), method.getParameterTypes()));
  }
}
