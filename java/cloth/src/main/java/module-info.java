/**
 * Cloth on any OpenCL device. Describe a {@link dev.clu.cloth.model.Scene}, and give it to a {@link
 * dev.clu.cloth.simulation.Simulation}.
 */
module dev.clu.cloth {
  requires transitive dev.clu;
  requires static org.jspecify;

  exports dev.clu.cloth.model;
  exports dev.clu.cloth.simulation;
  exports dev.clu.cloth.spi;

  // CLU reads these packages' records, to copy them to the device as structs.
  opens dev.clu.cloth.particles to
      dev.clu;
  opens dev.clu.cloth.woven to
      dev.clu;
}
