package dev.clu.acceptance;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import java.awt.image.BufferedImage;
import java.io.File;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import javax.imageio.ImageIO;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Builds and runs each example against the jar alone. */
class ExamplesTest {
  @TempDir Path folder;

  private String run(String name, Object... args) throws Exception {
    return new Shell(folder).runSource(Project.example(name), args);
  }

  @Test
  void vectorsAreAdded() throws Exception {
    assertThat(run("VectorAdd")).isEqualTo(Shell.VECTOR_SUM);
  }

  @Test
  void theReductionGivesGausssSum() throws Exception {
    assertThat(run("Reduction")).isEqualTo(Long.toString(1_000_001L * 1_000_002 / 2));
  }

  @Test
  void everyOverlappedPartIsSquaredOnce() throws Exception {
    long sum = LongStream.range(0, 8 << 20).map(i -> (i % 1000) * (i % 1000)).sum();
    assertThat(run("Overlap")).isEqualTo(Long.toString(sum));
  }

  @Test
  void onlyTheSlowRunIsAdvisedToKeepItsKernel() throws Exception {
    assertThat(run("Slowdown").split("(?=Wall time)"))
        .satisfiesExactly(
            slow -> assertThat(slow).contains("12 builds of the same smooth.cl"),
            fast -> assertThat(fast).containsPattern("smooth +12 ").doesNotContain("builds of"));
  }

  @Test
  void theBannerIsPushedAsFarAsTheBallReachesWithTheClothAsAModule() throws Exception {
    Shell shell = new Shell(folder);
    Path module = shell.write("module-info.java", "module game { requires dev.clu.cloth; }");
    shell.run("javac", "-p", Project.BOTH_JARS, "-d", "game", module, Project.example("Banner"));
    String path = Project.BOTH_JARS + File.pathSeparator + "game";
    assertThat(
            shell.run(
                "java",
                "--enable-native-access=dev.clu",
                "--limit-modules",
                "game",
                "-p",
                path,
                "-m",
                "game/examples.Banner"))
        .matches("2[01] cm");
  }

  @Test
  void bodiesFall() throws Exception {
    assertThat(run("Structs").lines())
        .containsExactly("1 is at [1.0, 7.5, 0.0]", "2 is at [0.0, 2.0, 5.0]");
  }

  @Test
  void theOptionCostsWhatJavaAndBlackAndScholesSay() throws Exception {
    List<Double> prices =
        run("OptionPricing").lines().map(line -> Double.valueOf(line.substring(7))).toList();
    assertThat(prices.get(0)).isCloseTo(prices.get(1), within(0.0011));
    // The closed formula gives 10.4506, and the tolerance is four standard errors.
    assertThat(prices.get(0)).isCloseTo(10.4506, within(0.03));
  }

  @Test
  void kMeansFindsTheClouds() throws Exception {
    String clouds = "[Point[x=0, y=0], Point[x=300, y=100], Point[x=100, y=400]]";
    assertThat(run("KMeans").lines()).containsExactly("device " + clouds, "Java   " + clouds);
  }

  @Test
  void theMandelbrotSetIsJavasAndBlackInside() throws Exception {
    assertThat(run("Mandelbrot")).isEqualTo("equal to Java: true");
    BufferedImage image = ImageIO.read(folder.resolve("mandelbrot.png").toFile());
    assertThat(image.getRGB(800, 450)).isEqualTo(0xFF000000).isNotEqualTo(image.getRGB(0, 0));
  }

  @Test
  void theTopAccountsAreThoseThatALoopFinds() throws Exception {
    long[] turnover = new long[100_000];
    Random random = new Random(1);
    for (int i = 0; i < 10_000_000; i++) {
      int account = random.nextInt(100_000);
      long cents = random.nextInt(20_000);
      turnover[account] += random.nextInt(1000) * (cents > 5000 ? cents : 0);
    }
    assertThat(run("TopAccounts").lines())
        .containsExactlyElementsOf(
            IntStream.range(0, turnover.length)
                .boxed()
                .sorted(Comparator.comparing(account -> -turnover[account]))
                .limit(3)
                .map(it -> "Turnover[account=" + it + ", cents=" + turnover[it] + "]")
                .toList());
  }

  @Test
  void theFilterFindsAStepInOneChannel() throws Exception {
    BufferedImage step = new BufferedImage(6, 3, BufferedImage.TYPE_INT_RGB);
    IntStream.range(0, 9).forEach(i -> step.setRGB(3 + i % 3, i / 3, 0x200000));
    ImageIO.write(step, "png", folder.resolve("in.png").toFile());
    run("ImageFilter", "in.png", "out.png");
    BufferedImage edges = ImageIO.read(folder.resolve("out.png").toFile());
    int black = 0xFF000000;
    int red = 0xFF800000;
    assertThat(edges.getRGB(0, 1, 6, 1, null, 0, 6))
        .containsExactly(black, black, red, red, black, black);
  }
}
