package dev.clu.cloth.scene;

/**
 * A spring with its dashpot, for each unit of mass at its ends. At length l it accelerates them
 * towards each other by {@code rate * l - preload}, so its rest length is {@code preload / rate}.
 *
 * @param damping the acceleration of each end for each m/s at which they part
 */
public record Spring(double rate, double preload, double damping) {
  public static Spring of(double rate, double restLength, double damping) {
    return new Spring(rate, rate * restLength, damping);
  }
}
