package dev.clu;

import java.nio.file.Path;

/** Launches the selector's workload, from the file that it is given, at a size for Oclgrind. */
final class SelectionKernel {
  private static final int WORK_ITEMS = 16;
  private static final int RESULTS = 32 * WORK_ITEMS;

  public static void main(String[] args) {
    try (CLU clu = CLU.open();
        CLProgram program = clu.createProgram(CLSource.file(Path.of(args[0])));
        CLKernel workload = program.build("-DROUNDS=3 -DWEIGHT=0.5f").createKernel("workload");
        CLBuffer<float[]> in = clu.createMem(CLType.FLOAT, 2 * RESULTS);
        CLBuffer<float[]> out = clu.createMem(CLType.FLOAT, RESULTS)) {
      clu.getCommandQueue().launch(workload, CLRange.of(WORK_ITEMS).local(4), in, out);
    }
  }
}
