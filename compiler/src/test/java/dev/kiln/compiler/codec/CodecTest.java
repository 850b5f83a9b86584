package dev.kiln.compiler.codec;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.kiln.compiler.diagnostic.Position;
import dev.kiln.compiler.ir.Build;
import dev.kiln.compiler.ir.Expr;
import dev.kiln.compiler.ir.Variable;
import dev.kiln.compiler.type.Constant;
import dev.kiln.compiler.type.Primitive;
import java.io.IOException;
import org.junit.jupiter.api.Test;

class CodecTest {
  @Test
  void numbersAndTextsComeBackExactly() throws IOException {
    var place = new Position("", "\ud800 \n\u0000größe", "x".repeat(70_000), Integer.MIN_VALUE, -1);
    assertThat(Codec.read(Codec.write(place), Position.class)).isEqualTo(place);
    for (long bits : new long[] {0, 127, 128, -1, Long.MIN_VALUE, Long.MAX_VALUE}) {
      var constant = new Constant(Primitive.LONG, bits);
      assertThat(Codec.read(Codec.write(constant), Constant.class)).isEqualTo(constant);
    }
  }

  @Test
  void variablesKeepTheirIdentities() throws IOException {
    var x = new Variable("x", Primitive.INT, false);
    var namesake = new Variable("x", Primitive.INT, false);
    var read =
        Codec.read(
            Codec.write(new Expr.Select(x.get(), namesake.get(), x.get())), Expr.Select.class);
    assertThat(read.test()).isEqualTo(read.otherwise()).isNotEqualTo(read.then());
  }

  @Test
  void everyChangedByteIsNoticed() {
    byte[] sound = Codec.write(Build.integer(7));
    for (int i = 0; i < sound.length; i++) {
      byte[] damaged = sound.clone();
      damaged[i]++;
      assertThatThrownBy(() -> Codec.read(damaged, Expr.class))
          .isInstanceOf(IOException.class)
          .hasMessageContaining(i < "kiln 2\n".length() ? "another version" : "damaged");
    }
  }
}
