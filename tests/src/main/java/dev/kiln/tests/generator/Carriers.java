package dev.kiln.tests.generator;

import dev.kiln.tests.generator.Input.Content;
import java.util.List;

/** Accesses whose index travels through a record, an enum, a lambda, an array or a vector. */
final class Carriers {
  private static final String SPAN =
      """
        record Span(int from, int to) {
          Span { if (to < from) to = from; }
          Span shifted(int by) { return new Span(from + by, to + by); }
          int middle() { return from + (to - from) / 2; }
        }
      """;
  private static final String SIDE =
      """
        enum Side { LEFT(0), HERE(1), RIGHT(2); final int step; Side(int step) { this.step = step; } }
      """;
  private static final String APPLY =
      """
        static int apply(java.util.function.IntUnaryOperator f, int v) { return f.applyAsInt(v); }
      """;

  private final Body body;
  private final Draft draft;
  private final Terms terms;

  Carriers(Body body) {
    this.body = body;
    this.draft = body.draft;
    this.terms = new Terms(body);
  }

  void any() {
    switch (body.dice.below(7)) {
      case 0 ->
          write(
              SPAN,
              "acc += $0[new Span($1, $2).shifted($3).middle()];",
              "Span $4 = new Span($1, $2); acc += $0[$4.to()] - $0[$4.from()];",
              "Span $4 = new Span($1, 0); if ((acc & 1) == 0) $4 = $4.shifted($3); acc += $0[$4.to()];");
      case 1 ->
          write(
              SIDE,
              "Side $4 = $2 % 2 == 0 ? Side.LEFT : Side.RIGHT; acc += $0[$1 + $4.step];",
              "Side $4 = $2 > 3 ? Side.HERE : Side.RIGHT; acc += $0[$1 + $4.ordinal()];");
      case 2 ->
          write(
              APPLY,
              "acc += apply($4 -> $0[$4 + $3], $1);",
              "acc += $0[apply($4 -> $4 * 2 + $3, $1)];",
              "acc += apply($4 -> $4 < $0.length ? $0[$4] : 0, $1) + $0[apply(Math::abs, $3 - $2)];");
      case 3 ->
          write(
              "",
              "int[] $4 = {$1, $2}; acc += $0[$4[acc & 1]];",
              "int[] $4 = {0, $1}; if ($4[0] < $0.length) { $4[acc & 1] = $2; acc += $0[$4[0]]; }",
              "for (long $4 = $1; $4 < $1 + 3L; $4++) acc += $0[(int) $4];");
      case 4 ->
          body.observe(
              Type.INT,
              "Bytes.loadInt("
                  + draft.readArray(Type.BYTE, Content.ANYTHING)
                  + ", "
                  + terms.index(1)
                  + ")");
      case 5 ->
          body.line(
              "Int4.splat(acc).add(new Int4(0, 1, 2, 3)).store(%s, %s * 4);"
                  .formatted(draft.array(Type.INT, 1, Content.ANYTHING, 4), body.own));
      default ->
          write(
              "",
              "acc += Int4.load($0, $1).dot(new Int4(1, 3, 5, 7));",
              "acc += Int4.load($0, 4 * $2).shuffle(Int4.splat(acc)).x();",
              "if ($1 + 2 <= $0.length) acc += Int2.load($0, $1).y();",
              "acc += $0[new Int2($1, $2).add($3).maxLane()];");
    }
  }

  /** Of an array $0, indexes $1 and $2, an offset $3 and a new name $4. */
  private void write(String member, String... templates) {
    if (!member.isEmpty() && !draft.members.contains(member)) {
      draft.members.add(member);
    }
    body.line(
        body.dice.fill(
            List.of(templates),
            draft.readArray(Type.INT, Content.ANYTHING),
            terms.index(1),
            terms.atom(),
            terms.offset(),
            draft.name("s")));
  }
}
