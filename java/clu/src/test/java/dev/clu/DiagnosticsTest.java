package dev.clu;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.PrintStream;
import java.io.StringReader;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.PropertyResourceBundle;
import java.util.ResourceBundle;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** Status codes in words. */
class DiagnosticsTest {
  @Test
  void everyStatusHasANameAndAnExplanationOfItsOwn() {
    List<Integer> codes =
        IntStream.rangeClosed(-72, 0).filter(code -> code > -20 || code <= -30).boxed().toList();
    assertThat(codes)
        .map(CLDiagnostics::getName)
        .doesNotHaveDuplicates()
        .allMatch(name -> name.startsWith("CL_"));
    assertThat(codes)
        .map(CLDiagnostics::explain)
        .doesNotHaveDuplicates()
        .doesNotContain(CLDiagnostics.explain(12345));
    assertThat(CLDiagnostics.getName(-54)).isEqualTo("CL_INVALID_WORK_GROUP_SIZE");
  }

  @Test
  void aCheckReportsOnlyFailures() {
    PrintStream before = System.err;
    ByteArrayOutputStream printed = new ByteArrayOutputStream();
    System.setErr(new PrintStream(printed, true));
    try {
      assertThat(CLDiagnostics.check(0)).isTrue();
      assertThat(printed.size()).isZero();
      assertThat(CLDiagnostics.check(-5)).isFalse();
      assertThat(printed.toString())
          .contains("CL_OUT_OF_RESOURCES (-5)", CLDiagnostics.explain(-5));
    } finally {
      System.setErr(before);
    }
  }

  @Test
  void messagesAreFormattedTheSameInAnyLocaleAndANullListIsIgnored() throws IOException {
    ResourceBundle bundle = new PropertyResourceBundle(new StringReader("slow=%s took %.1f s"));
    List<String> messages = new ArrayList<>();
    Locale before = Locale.getDefault();
    Locale.setDefault(Locale.GERMANY);
    try {
      CLDiagnostics.appendMessage(messages, "%.2f", 1.5);
      CLDiagnostics.appendMessage(messages, bundle, "slow", "blur", 2.5);
      CLDiagnostics.appendMessage(null, "%d", "not even formatted");
      CLDiagnostics.appendMessage(null, bundle, "no such key");
    } finally {
      Locale.setDefault(before);
    }
    assertThat(messages).containsExactly("1.50", "blur took 2.5 s");
  }
}
