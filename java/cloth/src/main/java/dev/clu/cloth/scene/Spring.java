package dev.clu.cloth.scene;

/**
 * One kind of spring, with its dashpot. Particles have unit mass, so forces are accelerations.
 *
 * @param stiffness the acceleration of each end when the spring is at twice its rest length
 * @param restLength in metres
 * @param damping the acceleration of each end for each m/s at which they part
 */
public record Spring(double stiffness, double restLength, double damping) {
  /** Returns the acceleration for each metre of extension. */
  public double rate() {
    return stiffness / restLength;
  }
}
