/**
 * The measurements that {@code cloth bench} prints.
 *
 * <p>{@code Benchmark} times the scene {@code drape} on the kernel that is tuned for the device, on
 * a plain kernel with one work-item for each particle and, on a CPU, in {@code JavaLoop}, which
 * does the same work without OpenCL. The three are sampled in turn, so that other load on the
 * machine affects them equally, and each reports the median of its {@code Samples}. The device's
 * copy bandwidth is measured too, for comparison with the solver's memory traffic.
 */
package dev.clu.cloth.bench;
